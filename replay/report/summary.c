#include "summary.h"

#include <ctype.h>

#include "text/escape.h"

/* A longer cause has its line to itself instead of widening all the others. */
#define WIDEST_COLUMN 48

struct group {
    char *cause;
    bool is_field;
    const struct outcome **members;
    size_t count;
};

struct groups {
    struct group *items;
    size_t count;
};

char *general_field(const char *path)
{
    struct buffer text = {0};
    while (*path) {
        size_t length = strcspn(path, "[");
        buffer_add(&text, path, length);
        path += length + strcspn(path + length, "]");
        path += *path == ']';
    }
    return buffer_text(&text);
}

/* Of a number that starts here: 12, -0.5e-3 or 0x7f. 0 if none does. */
static size_t number_length(const char *text)
{
    if (!isdigit((unsigned char)text[*text == '-']))
        return 0;

    char *end;
    (void)strtod(text, &end);
    return (size_t)(end - text);
}

char *general_message(const char *message)
{
    struct buffer text = {0};
    while (*message) {
        size_t length = number_length(message);
        buffer_add(&text, length ? "#" : message, 1);
        message += length ? length : 1;
    }
    return buffer_text(&text);
}

char *outcome_cause(const struct outcome *outcome)
{
    if (outcome->verdict == VERDICT_VIOLATED)
        return format_text("never \"%s\"", outcome->violations->rule);
    if (outcome->first.field)
        return general_field(outcome->first.field);
    if (outcome->first.message)
        return general_message(outcome->first.message);
    return copy_text(verdict_name(outcome->verdict));
}

static void join_group(struct groups *groups, const struct outcome *outcome)
{
    char *cause = outcome_cause(outcome);
    size_t place = 0;
    while (place < groups->count && strcmp(groups->items[place].cause, cause) != 0)
        place++;
    if (place == groups->count)
        *APPEND(groups->items, groups->count) =
            (struct group){copy_text(cause),
                           outcome->first.field && outcome->verdict != VERDICT_VIOLATED, NULL, 0};

    struct group *group = &groups->items[place];
    *APPEND(group->members, group->count) = outcome;
    free(cause);
}

static int by_size(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->cause, b->cause);
}

static struct groups find_groups(const struct results *results)
{
    struct groups groups = {0};
    for (size_t i = 0; i < results->count; i++) {
        if (results->outcomes[i].verdict != VERDICT_MATCH)
            join_group(&groups, &results->outcomes[i]);
    }
    if (groups.count > 0)
        qsort(groups.items, groups.count, sizeof *groups.items, by_size);
    return groups;
}

static void groups_free(struct groups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        free(groups->items[i].cause);
        free(groups->items[i].members);
    }
    free(groups->items);
}

/* The one that is quickest to look into. */
static const struct outcome *earliest(const struct group *group)
{
    const struct outcome *best = group->members[0];
    for (size_t i = 1; i < group->count; i++) {
        if (group->members[i]->first.frame < best->first.frame)
            best = group->members[i];
    }
    return best;
}

static void report_group(struct buffer *out, struct report_style style, const struct group *group,
                         int width)
{
    const struct outcome *example = earliest(group);
    int length = (int)strlen(group->cause);
    buffer_print(out, "%6zu  ", group->count);
    report_word(out, style, TONE_STRONG, group->cause);
    buffer_print(out, "%*s  ", length < width ? width - length : 0, "");

    print_plain(out, "%s", example->path);
    if (example->first.found)
        report_frames(out, &example->first);
    if (group->count > 1)
        buffer_print(out, ", and %zu more", group->count - 1);
    buffer_add_char(out, '\n');
}

static bool any_by_digest(const struct results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        if (results->outcomes[i].first.field && !results->outcomes[i].first.has_values)
            return true;
    }
    return false;
}

void report_groups(struct buffer *out, struct report_style style, const struct results *results)
{
    if (results->count < 2)
        return;
    if (results_are_resynced(results)) {
        report_resync_summary(out, style, results);
        return;
    }

    struct groups groups = find_groups(results);
    int width = 0;
    for (size_t i = 0; i < groups.count; i++) {
        int length = (int)strlen(groups.items[i].cause);
        if (length > width && length <= WIDEST_COLUMN)
            width = length;
    }
    for (size_t i = 0; i < groups.count; i++)
        report_group(out, style, &groups.items[i], width);
    groups_free(&groups);

    if (any_by_digest(results))
        buffer_add_text(out, "A lean trace may name an effect for its cause; --baseline finds the "
                             "very first difference.\n");
}

void write_groups(struct json_writer *json, const struct results *results)
{
    struct groups groups = find_groups(results);
    write_array(json, "groups");
    for (size_t i = 0; i < groups.count; i++) {
        const struct group *group = &groups.items[i];
        write_object(json, NULL);
        write_text(json, group->is_field ? "field" : "message", group->cause);
        write_array(json, "traces");
        for (size_t j = 0; j < group->count; j++)
            write_text(json, NULL, group->members[j]->path);
        write_end(json);
        write_end(json);
    }
    write_end(json);
    groups_free(&groups);
}
