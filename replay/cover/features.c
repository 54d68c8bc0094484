#include "features.h"

#include <assert.h>

#include "core/key.h"

#define NO_FEATURE UINT32_MAX

static uint32_t count_labels(const struct field *field)
{
    return field->labels.count > 0 ? (uint32_t)field->labels.count : 2 * (field->type == RTK_BOOL);
}

/* Only a row that can be told from the others can change. Any change of an input can be made. */
static bool can_change(const struct channel *channel, const struct field *field)
{
    return channel->kind == CHANNEL_OUTPUT && (channel->key_count > 0 || channel->max_rows == 1) &&
           !field_is_key(field) && field->labels.count > 1 &&
           field->labels.count <= MOST_CHANGING_LABELS;
}

static void add_run(struct features *features, enum feature_kind kind,
                    const struct channel *channel, const struct field *field)
{
    uint32_t labels = field ? count_labels(field) : 1;
    *APPEND(features->runs, features->run_count) =
        (struct feature_run){kind, channel, field, features->count, labels};
    features->count += kind == FEATURE_CHANGE ? labels * labels : labels;
}

bool features_init(struct features *features, const struct schema *schema, struct error *error)
{
    *features = (struct features){.schema = schema};
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        if (!channel->held)
            add_run(features, FEATURE_EVENT, channel, NULL);

        for (uint32_t f = 0; f < channel->field_count; f++) {
            const struct field *field = &channel->fields[f];
            if (count_labels(field) > 0)
                add_run(features, FEATURE_LABEL, channel, field);
            if (can_change(channel, field))
                add_run(features, FEATURE_CHANGE, channel, field);
            if (features->count > MAX_FEATURES)
                return fail(error, "the game has more than %d labels and changes between them",
                            MAX_FEATURES);
        }
    }
    return true;
}

void features_free(struct features *features)
{
    free(features->runs);
    *features = (struct features){0};
}

static const struct feature_run *run_of(const struct features *features, uint32_t number)
{
    assert(number < features->count);
    size_t low = 0;
    for (size_t high = features->run_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(features->runs[middle].first <= number ? &low : &high) = middle;
    }
    return &features->runs[low];
}

/* NULL for a gap in the labels. */
static const char *label_of(const struct field *field, uint32_t value)
{
    if (field->labels.count == 0)
        return value ? "true" : "false";
    return field->labels.items[value][0] ? field->labels.items[value] : NULL;
}

char *feature_name(const struct features *features, uint32_t number, enum feature_kind *kind)
{
    const struct feature_run *run = run_of(features, number);
    const char *channel = run->channel->name;
    *kind = run->kind;
    if (run->kind == FEATURE_EVENT)
        return copy_text(channel);

    const char *from = label_of(run->field, (number - run->first) / run->labels);
    const char *to = label_of(run->field, (number - run->first) % run->labels);
    if (run->kind == FEATURE_LABEL)
        return to ? format_text("%s.%s=%s", channel, run->field->name, to) : NULL;
    return from && to && from != to
               ? format_text("%s.%s=%s->%s", channel, run->field->name, from, to)
               : NULL;
}

struct scanned_channel {
    const struct channel *channel;
    uint32_t event; /* its feature, or NO_FEATURE */
    const struct feature_run *runs;
    const struct feature_run *runs_end; /* of its fields */
    bool can_change;
    struct table previous; /* if it can */
};

void feature_scan_init(struct feature_scan *scan, const struct features *features)
{
    *scan = (struct feature_scan){
        .seen = allocate(features->count, sizeof *scan->seen),
        .found = allocate(features->count, sizeof *scan->found),
        .features = features,
    };

    struct scanned_channel *scanned = NULL;
    for (size_t i = 0; i < features->run_count; i++) {
        const struct feature_run *run = &features->runs[i];
        if (!scanned || scanned->channel != run->channel) {
            scanned = APPEND(scan->channels, scan->channel_count);
            *scanned = (struct scanned_channel){run->channel, NO_FEATURE, .runs = run};
        }
        if (run->kind == FEATURE_EVENT) {
            scanned->event = run->first;
            scanned->runs++;
        }
        scanned->runs_end = run + 1;
        scanned->can_change |= run->kind == FEATURE_CHANGE;
    }
}

void feature_scan_free(struct feature_scan *scan)
{
    for (size_t i = 0; i < scan->channel_count; i++)
        table_free(&scan->channels[i].previous);
    free(scan->channels);
    free(scan->seen);
    free(scan->found);
    *scan = (struct feature_scan){0};
}

void feature_scan_restart(struct feature_scan *scan, const struct frame *frame)
{
    for (; scan->found_count > 0; scan->found_count--)
        scan->seen[scan->found[scan->found_count - 1]] = false;

    for (size_t i = 0; i < scan->channel_count; i++) {
        struct scanned_channel *scanned = &scan->channels[i];
        if (scanned->can_change)
            table_set(&scanned->previous, scanned->channel,
                      &frame->channels[scanned->channel->index]);
    }
}

static inline void see(struct feature_scan *scan, uint32_t feature)
{
    if (!scan->seen[feature]) {
        scan->seen[feature] = true;
        scan->found[scan->found_count++] = feature;
    }
}

static void scan_labels(struct feature_scan *scan, const struct feature_run *run,
                        const struct rows *rows)
{
    const struct field *field = run->field;
    for (uint32_t index = 0; index < field->count; index++) {
        const uint8_t *at = rows->data + field->offset + (size_t)index * field->width;
        for (uint32_t row = 0; row < rows->count; row++, at += run->channel->row_size) {
            uint64_t value = load_integer(field->type, at);
            if (value < run->labels)
                see(scan, run->first + (uint32_t)value);
        }
    }
}

static void scan_row_changes(struct feature_scan *scan, const struct scanned_channel *scanned,
                             const uint8_t *before, const uint8_t *now)
{
    for (const struct feature_run *run = scanned->runs; run < scanned->runs_end; run++) {
        const struct field *field = run->field;
        for (uint32_t index = 0; run->kind == FEATURE_CHANGE && index < field->count; index++) {
            size_t offset = field->offset + (size_t)index * field->width;
            uint64_t from = load_integer(field->type, before + offset);
            uint64_t to = load_integer(field->type, now + offset);
            if (from != to && from < run->labels && to < run->labels)
                see(scan, run->first + (uint32_t)(from * run->labels + to));
        }
    }
}

/* Both frames have their rows in key order. */
static void scan_changes(struct feature_scan *scan, struct scanned_channel *scanned,
                         const struct rows *rows)
{
    const struct channel *channel = scanned->channel;
    struct rows previous = table_rows(&scanned->previous);
    for (uint32_t earlier = 0, row = 0; earlier < previous.count && row < rows->count;) {
        const uint8_t *before = rows_at(channel, &previous, earlier);
        const uint8_t *now = rows_at(channel, rows, row);
        int order = row_order(channel, before, now);
        if (order == 0)
            scan_row_changes(scan, scanned, before, now);
        earlier += order <= 0;
        row += order >= 0;
    }
    table_set(&scanned->previous, channel, rows);
}

void feature_scan_add(struct feature_scan *scan, const struct frame *frame)
{
    for (size_t i = 0; i < scan->channel_count; i++) {
        struct scanned_channel *scanned = &scan->channels[i];
        const struct rows *rows = &frame->channels[scanned->channel->index];
        if (scanned->channel->held && !rows->fresh && frame->number > 1)
            continue;

        if (rows->count > 0 && scanned->event != NO_FEATURE)
            see(scan, scanned->event);
        for (const struct feature_run *run = scanned->runs; run < scanned->runs_end; run++) {
            if (run->kind == FEATURE_LABEL && rows->count > 0)
                scan_labels(scan, run, rows);
        }
        if (scanned->can_change)
            scan_changes(scan, scanned, rows);
    }
}
