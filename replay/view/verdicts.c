#include "verdicts.h"

#include "replay/report/summary.h"

enum {
    LONGEST_DETAILS = 32 * 1024,
};

static void write_first(struct json_writer *json, const struct difference *first,
                        struct report_style style)
{
    struct buffer text = {0};
    report_difference(&text, style, first);
    write_object(json, "first");
    write_natural(json, "frame", first->frame);
    write_text(json, "field", first->field);
    write_text(json, "text", buffer_text(&text));
    write_end(json);
    buffer_free(&text);
}

static void write_run_notes(struct json_writer *json, const struct results *results)
{
    struct buffer text = {0};
    write_array(json, "notes");
    write_text(json, NULL, results->message);
    for (size_t i = 0; i < results->unmet.count; i++) {
        text.size = 0;
        report_unmet(&text, results->unmet.items[i]);
        write_text(json, NULL, buffer_text(&text));
    }
    for (size_t i = 0; i < results->notes.count; i++)
        write_text(json, NULL, results->notes.items[i]);
    write_end(json);
    buffer_free(&text);
}

static void write_judgment(struct json_writer *json, const struct outcome *outcome,
                           struct report_style style)
{
    char *group = outcome_cause(outcome);
    write_text(json, "verdict", verdict_name(outcome->verdict));
    write_integer(json, "code", verdict_exit_code(outcome->verdict));
    write_text(json, "group", group);
    free(group);
    if (outcome->first.found)
        write_first(json, &outcome->first, style_for(style, outcome));
    write_violations(json, outcome);

    struct buffer text = {0};
    report_circumstances(&text, outcome);
    write_text(json, "headline", buffer_text(&text));

    text.size = 0;
    report_details(&text, style, outcome);
    if (text.size > LONGEST_DETAILS) {
        text.size = LONGEST_DETAILS;
        buffer_add_text(&text, "...");
    }
    write_text(json, "details", buffer_text(&text));
    buffer_free(&text);
}

struct listing {
    struct json_writer json;
    const struct results *results;
    struct report_style style;
    bool judged;
    size_t limit;
    bool *listed;
};

static void list(struct listing *listing, size_t place)
{
    struct json_writer *json = &listing->json;
    const struct outcome *outcome = &listing->results->outcomes[place];
    if (listing->listed[place] || json->out->size > listing->limit)
        return;

    listing->listed[place] = true;
    write_object(json, NULL);
    write_natural(json, "place", place);
    write_text(json, "path", outcome->path);
    write_text(json, "game", outcome->game);
    write_natural(json, "frames", outcome->frames);
    if (listing->judged)
        write_judgment(json, outcome, listing->style);
    write_end(json);
}

static void write_counts(struct json_writer *json, const struct results *results)
{
    size_t counts[VERDICT_ERROR + 1] = {0};
    for (size_t i = 0; i < results->count; i++)
        counts[results->outcomes[i].verdict]++;

    write_array(json, "counts");
    for (int verdict = VERDICT_ERROR; verdict >= VERDICT_MATCH; verdict--) {
        if (counts[verdict] == 0)
            continue;
        write_object(json, NULL);
        write_text(json, "verdict", verdict_name(verdict));
        write_integer(json, "code", verdict_exit_code(verdict));
        write_natural(json, "count", counts[verdict]);
        write_end(json);
    }
    write_end(json);
}

void verdicts_write(struct buffer *out, const struct results *results, struct report_style style,
                    bool judged, size_t room)
{
    style.color = false;
    struct listing listing = {
        {.out = out}, results, style, judged, out->size + room, allocate(results->count, 1),
    };
    write_object(&listing.json, NULL);
    write_run_notes(&listing.json, results);
    write_counts(&listing.json, results);

    struct choice choice = verdicts_choose(results);
    write_array(&listing.json, "traces");
    for (size_t i = 0; i < choice.count; i++)
        list(&listing, choice.places[i]);
    for (size_t i = 0; i < results->count; i++) {
        if (results->outcomes[i].verdict != VERDICT_MATCH)
            list(&listing, i);
    }
    for (size_t i = 0; i < results->count; i++)
        list(&listing, i);
    write_end(&listing.json);

    write_end(&listing.json);
    free(listing.listed);
}

static bool is_chosen(const struct choice *choice, size_t place)
{
    for (size_t i = 0; i < choice->count; i++) {
        if (choice->places[i] == place)
            return true;
    }
    return false;
}

/* Values show more than digests do, and an early difference is the quickest to look into. */
static bool is_clearer(const struct difference *a, const struct difference *b)
{
    return a->has_values != b->has_values ? a->has_values : a->frame < b->frame;
}

static bool went_wrong(const struct outcome *outcome)
{
    return outcome->first.found || outcome->violation_count > 0;
}

static struct choice choose_leaders(const struct results *results)
{
    struct choice choice = {0};
    struct texts groups = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct outcome *outcome = &results->outcomes[i];
        if (!went_wrong(outcome))
            continue;

        char *group = outcome_cause(outcome);
        int64_t known = labels_find(&groups, group, strlen(group));
        if (known < 0 && choice.count < MOST_REPLAYS) {
            choice.places[choice.count++] = i;
            texts_add(&groups, "%s", group);
        } else if (known >= 0 &&
                   is_clearer(&outcome->first, &results->outcomes[choice.places[known]].first)) {
            choice.places[known] = i;
        }
        free(group);
    }
    texts_free(&groups);
    return choice;
}

struct choice verdicts_choose(const struct results *results)
{
    struct choice choice = choose_leaders(results);
    for (size_t i = 0; i < results->count && choice.count < MOST_REPLAYS; i++) {
        bool deserves = went_wrong(&results->outcomes[i]) || results->count == 1;
        if (deserves && !is_chosen(&choice, i))
            choice.places[choice.count++] = i;
    }
    return choice;
}
