/* coverage_report() and coverage_write(). */
#include "cover.h"
#include "text/escape.h"

enum {
    LONGEST_LIST = 8,
};

static const char *const kind_names[FEATURE_KINDS] = {"events", "labels", "changes"};

struct tally {
    size_t covered[FEATURE_KINDS];
    size_t total[FEATURE_KINDS];
};

static struct tally count_features(const struct game_coverage *games, size_t count)
{
    struct tally tally = {0};
    for (const struct game_coverage *game = games; game && game < games + count; game++) {
        for (size_t i = 0; i < game->count; i++) {
            tally.covered[game->features[i].kind] += game->features[i].reached;
            tally.total[game->features[i].kind]++;
        }
    }
    return tally;
}

static size_t sum(const size_t counts[FEATURE_KINDS])
{
    return counts[FEATURE_EVENT] + counts[FEATURE_LABEL] + counts[FEATURE_CHANGE];
}

/* Of the part of a name that says which field it is about, with its "=". An event has none. */
static size_t field_length(const struct covered_feature *feature)
{
    return feature->kind == FEATURE_EVENT ? 0 : strcspn(feature->name, "=") + 1;
}

/* Tells what is missing of the field of one feature, and marks all of those as told. */
static void report_field(struct buffer *out, const struct game_coverage *game, size_t first,
                         bool *told, bool all)
{
    const struct covered_feature *model = &game->features[first];
    size_t length = field_length(model);
    size_t missing = 0, reached = 0;
    struct buffer list = {0};
    for (size_t i = first; i < game->count; i++) {
        const struct covered_feature *feature = &game->features[i];
        if (feature->kind != model->kind || strncmp(feature->name, model->name, length) != 0)
            continue;

        told[i] = true;
        reached += feature->reached;
        if (!feature->reached && (++missing <= LONGEST_LIST || all))
            print_plain(&list, "%s%s", missing > 1 ? ", " : "", feature->name + length);
    }

    if (missing > 0) {
        print_plain(out, "    %.*s%s", (int)length - (length > 0), model->name, length ? ": " : "");
        if (model->kind == FEATURE_CHANGE && reached == 0 && !all)
            buffer_add_text(out, "any");
        else if (missing > LONGEST_LIST && !all)
            buffer_print(out, "%s and %zu more", buffer_text(&list), missing - LONGEST_LIST);
        else
            buffer_add_text(out, buffer_text(&list));
        buffer_add_char(out, '\n');
    }
    buffer_free(&list);
}

static void report_game(struct buffer *out, const struct game_coverage *game, bool all)
{
    struct tally tally = count_features(game, 1);
    print_plain(out, "%s: %zu of %zu reached, by %zu trace%s", game->game, sum(tally.covered),
                sum(tally.total), game->traces, game->traces == 1 ? "" : "s");
    buffer_add_char(out, '\n');

    bool *told = allocate(game->count, sizeof *told);
    for (enum feature_kind kind = 0; kind < FEATURE_KINDS; kind++) {
        if (tally.total[kind] > 0)
            buffer_print(out, "  %s: %zu of %zu%s\n", kind_names[kind], tally.covered[kind],
                         tally.total[kind],
                         tally.covered[kind] < tally.total[kind] ? ". Never:" : "");
        for (size_t i = 0; i < game->count; i++) {
            if (game->features[i].kind == kind && !told[i])
                report_field(out, game, i, told, all);
        }
    }
    free(told);
}

static void report_kept(struct buffer *out, const struct coverage *coverage)
{
    const struct results *results = &coverage->results;
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++)
        count += coverage->kept[i];

    buffer_print(out, "\n%zu of %zu traces reach%s as much%s:\n", count, results->count,
                 count == 1 ? "es" : "", coverage->is_fewest ? "" : ", though fewer might");
    for (size_t i = 0; i < results->count; i++) {
        if (coverage->kept[i]) {
            print_plain(out, "  %s", results->outcomes[i].path);
            buffer_add_char(out, '\n');
        }
    }
}

static bool is_remarkable(const struct outcome *outcome)
{
    return outcome_verdict(outcome) != VERDICT_MATCH || outcome->notes.count > 0;
}

void coverage_report(struct buffer *out, struct report_style style, const struct coverage *coverage,
                     bool all)
{
    const struct results *results = &coverage->results;
    for (size_t i = 0; i < results->count; i++) {
        const struct outcome *outcome = &results->outcomes[i];
        if (outcome_verdict(outcome) != VERDICT_MATCH) {
            report_outcome(out, style, outcome);
        } else if (is_remarkable(outcome)) {
            print_plain(out, "%s", outcome->path);
            buffer_add_char(out, '\n');
            report_notes(out, "  ", &outcome->notes);
        }
    }

    for (size_t i = 0; i < coverage->game_count; i++) {
        buffer_add_text(out, out->size > 0 ? "\n" : "");
        report_game(out, &coverage->games[i], all);
    }
    if (coverage->kept)
        report_kept(out, coverage);
    report_notes(out, "", &results->notes);
}

static void write_features(struct json_writer *json, const struct game_coverage *games,
                           size_t count)
{
    struct tally tally = count_features(games, count);
    write_natural(json, "covered", sum(tally.covered));
    write_natural(json, "total", sum(tally.total));
    for (int kind = 0; kind < FEATURE_KINDS; kind++) {
        write_object(json, kind_names[kind]);
        write_natural(json, "covered", tally.covered[kind]);
        write_natural(json, "total", tally.total[kind]);
        write_end(json);
    }

    write_array(json, "missing");
    for (const struct game_coverage *game = games; game && game < games + count; game++) {
        for (size_t i = 0; i < game->count; i++) {
            char *name = format_text("%s%s%s", count > 1 ? game->game : "", count > 1 ? ": " : "",
                                     game->features[i].name);
            if (!game->features[i].reached)
                write_text(json, NULL, name);
            free(name);
        }
    }
    write_end(json);
}

void coverage_write(struct json_writer *json, const struct coverage *coverage)
{
    const struct results *results = &coverage->results;
    write_text(json, "verdict", verdict_name(coverage_verdict(coverage)));
    if (results->message)
        write_text(json, "message", results->message);
    write_features(json, coverage->games, coverage->game_count);

    write_array(json, "games");
    for (size_t i = 0; i < coverage->game_count; i++) {
        write_object(json, NULL);
        write_text(json, "game", coverage->games[i].game);
        write_features(json, &coverage->games[i], 1);
        write_end(json);
    }
    write_end(json);

    if (coverage->kept) {
        write_array(json, "keep");
        for (size_t i = 0; i < results->count; i++) {
            if (coverage->kept[i])
                write_text(json, NULL, results->outcomes[i].path);
        }
        write_end(json);
        write_bool(json, "fewest", coverage->is_fewest);
    }

    write_array(json, "traces");
    for (size_t i = 0; i < results->count; i++) {
        if (is_remarkable(&results->outcomes[i])) {
            write_object(json, NULL);
            write_outcome(json, &results->outcomes[i]);
            write_end(json);
        }
    }
    write_end(json);
    write_texts(json, "notes", &results->notes);
}
