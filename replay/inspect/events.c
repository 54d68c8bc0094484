#include "events.h"

#include <inttypes.h>

#include "core/path.h"
#include "replay/verify/rerun.h"
#include "text/escape.h"

enum {
    RARE_SHARE = 10,    /* a channel's rows are events if they come in one frame of so many */
    FEW_FRAMES = 2,     /* or in so few, however short the run */
    MOST_ROWS_TOLD = 8, /* of a frame; more are counted */
    MOST_CHANGES = 200, /* of a channel's rows, or of one field's labels; likewise */
    LONGEST_ARRAY_TOLD = 4,
};

#define TINY 5e-4 /* below the digits that are shown */

/* One channel. The counts come from the first pass, and say what the second tells. */
struct story {
    const struct channel *channel;
    uint64_t frames_with_news;
    uint64_t *label_changes; /* for each field */
    struct table previous;

    /* From these frames on, a replay is not confirmed: in its floats, and in anything else. */
    uint64_t measures_end;
    uint64_t events_end;
};

struct teller {
    const struct trace *trace; /* the one that has the rows */
    struct story *stories;
    size_t count;
    struct texts *lines; /* NULL in the first pass */
    struct buffer line;
};

static void begin_line(struct teller *teller, uint64_t frame)
{
    teller->line.size = 0;
    buffer_print(&teller->line, "frame %" PRIu64 "  ", frame);
}

static void end_line(struct teller *teller)
{
    struct buffer plain = {0};
    escape_terminal(&plain, buffer_text(&teller->line), teller->line.size);
    *APPEND(teller->lines->items, teller->lines->count) = buffer_text(&plain);
}

static void add_value(struct buffer *line, struct value value, bool is_confirmed)
{
    if (value.kind != VALUE_F32 && value.kind != VALUE_F64)
        value_print(line, &value);
    else if (!is_confirmed)
        buffer_add_char(line, '?');
    else if (value.real >= 1000 || value.real <= -1000)
        buffer_print(line, "%.0f", value.real);
    else
        buffer_print(line, "%.3g", value.real > -TINY && value.real < TINY ? 0 : value.real);
}

/* The path of a row has its key, unless there can be no other row. */
static bool is_told(const struct channel *channel, const struct field *field)
{
    return (!field_is_key(field) || channel->max_rows == 1) && field->count <= LONGEST_ARRAY_TOLD;
}

static void tell_row(struct teller *teller, const struct story *story, uint64_t frame,
                     const struct rows *rows, uint32_t row)
{
    const struct channel *channel = story->channel;
    begin_line(teller, frame);
    path_print(&teller->line, channel, rows, row, NULL, NO_INDEX);
    for (const struct field *field = channel->fields;
         field < channel->fields + channel->field_count; field++) {
        if (!is_told(channel, field))
            continue;

        buffer_print(&teller->line, " %s=", field->name);
        for (uint32_t index = 0; index < field->count; index++) {
            buffer_add_text(&teller->line, index ? "," : "");
            add_value(&teller->line, value_get(channel, rows, row, field, index),
                      frame < story->measures_end);
        }
    }
    end_line(teller);
}

/* Of a held channel, only the rows that are new to it; a float alone does not make them so. */
static bool is_news(const struct story *story, const struct rows *rows, uint32_t row)
{
    const struct channel *channel = story->channel;
    struct rows previous = table_rows(&story->previous);
    struct key key = row_key(channel, rows, row);
    return !channel->held || channel->kind == CHANNEL_INPUT ||
           rows_find(channel, &previous, &key) < 0;
}

static void tell_rows(struct teller *teller, const struct story *story, uint64_t frame,
                      const struct rows *rows)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < rows->count; row++)
        count += is_news(story, rows, row);

    bool tells_each = false;
    for (uint32_t i = 0; count <= MOST_ROWS_TOLD && i < story->channel->field_count; i++)
        tells_each |= is_told(story->channel, &story->channel->fields[i]);

    if (!tells_each && count > 0) {
        begin_line(teller, frame);
        buffer_print(&teller->line, "%s: %u rows", story->channel->name, count);
        end_line(teller);
    }
    for (uint32_t row = 0; tells_each && row < rows->count; row++) {
        if (is_news(story, rows, row))
            tell_row(teller, story, frame, rows, row);
    }
}

static void follow_labels(struct teller *teller, struct story *story, uint64_t frame,
                          const struct rows *rows, uint32_t row)
{
    const struct channel *channel = story->channel;
    struct rows previous = table_rows(&story->previous);
    struct key key = row_key(channel, rows, row);
    int64_t earlier = rows_find(channel, &previous, &key);

    for (uint32_t i = 0; earlier >= 0 && i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        if (field->labels.count == 0 || field->count > 1)
            continue;

        struct value before = value_get(channel, &previous, (uint32_t)earlier, field, 0);
        struct value now = value_get(channel, rows, row, field, 0);
        if (before.natural == now.natural)
            continue;

        if (!teller->lines) {
            story->label_changes[i]++;
        } else if (story->label_changes[i] <= MOST_CHANGES) {
            begin_line(teller, frame);
            path_print(&teller->line, channel, rows, row, field, NO_INDEX);
            buffer_add_text(&teller->line, ": ");
            value_print(&teller->line, &before);
            buffer_add_text(&teller->line, " -> ");
            value_print(&teller->line, &now);
            end_line(teller);
        }
    }
}

static bool is_rare(const struct teller *teller, const struct story *story)
{
    return story->frames_with_news <= FEW_FRAMES ||
           story->frames_with_news <= teller->trace->last_frame / RARE_SHARE;
}

static void follow(struct teller *teller, struct story *story, uint64_t frame,
                   const struct rows *rows)
{
    const struct channel *channel = story->channel;
    if (frame >= story->events_end || (channel->held && !rows->fresh))
        return;

    bool tells_rows = teller->lines && is_rare(teller, story);
    if (!teller->lines)
        story->frames_with_news += rows->count > 0;
    else if (tells_rows && story->frames_with_news <= MOST_CHANGES)
        tell_rows(teller, story, frame, rows);

    for (uint32_t row = 0; row < rows->count; row++) {
        if (!tells_rows || !is_news(story, rows, row))
            follow_labels(teller, story, frame, rows, row);
    }
    table_set(&story->previous, channel, rows);
}

static bool make_pass(struct teller *teller, struct error *error)
{
    for (size_t i = 0; i < teller->count; i++)
        table_clear(&teller->stories[i].previous);

    struct source source = source_of_trace(teller->trace, (struct source_options){0});
    struct frame frame;
    bool good = true;
    while (good && source_next(&source, error) == PROGRESS_FRAME) {
        good = source_frame(&source, &frame, error);
        for (struct story *story = teller->stories; good && story < teller->stories + teller->count;
             story++) {
            if (source_frame_is_complete(&source) || story->channel->kind == CHANNEL_INPUT)
                follow(teller, story, frame.number, &frame.channels[story->channel->index]);
        }
    }
    source_close(&source);
    return good;
}

static void tell_counts(const struct teller *teller, const struct story *story)
{
    const struct channel *channel = story->channel;
    if (story->events_end != NEVER)
        texts_add(teller->lines, "%s: not known from frame %" PRIu64 " on, as the trace is lean",
                  channel->name, story->events_end);
    if (is_rare(teller, story) && story->frames_with_news > MOST_CHANGES)
        texts_add(teller->lines, "%s: rows in %" PRIu64 " frames", channel->name,
                  story->frames_with_news);
    for (uint32_t i = 0; i < channel->field_count; i++) {
        if (story->label_changes[i] > MOST_CHANGES)
            texts_add(teller->lines, "%s.%s: %" PRIu64 " changes", channel->name,
                      channel->fields[i].name, story->label_changes[i]);
    }
}

static void tell_start(struct teller *teller, const struct header *header)
{
    teller->line.size = 0;
    buffer_print(&teller->line, "%s, seed %" PRIu64 "%s", header->game, header->seed,
                 header->schema.pilot ? ", with the pilot" : "");
    for (size_t i = 0; i < header->setting_count; i++) {
        if (header->settings[i].given)
            buffer_print(&teller->line, ", %s=%s", header->settings[i].name,
                         header->settings[i].text);
    }
    end_line(teller);
}

static void tell_end(struct teller *teller, const struct trace *trace)
{
    begin_line(teller, trace->last_frame);
    buffer_add_text(&teller->line, trace->end == END_NONE ? "cut off" : end_name(trace->end));
    if (trace->end_message)
        buffer_print(&teller->line, ": %s", trace->end_message);
    end_line(teller);
}

/* The first frame in which a channel is not known to be as it was recorded, or NEVER. */
static uint64_t confirmed_until(const struct outcome *outcome, const struct trace *recorded,
                                const struct channel *channel)
{
    for (size_t i = 0; i < outcome->channel_count; i++) {
        if (strcmp(outcome->channels[i].name, channel->name) == 0)
            return outcome->channels[i].first.frame;
    }
    bool is_whole = outcome->compared.count > trace_last_complete_frame(recorded);
    return is_whole ? NEVER : outcome->compared.count;
}

/* Compares a lean trace with its replay, in all fields or in all but the floats. */
static void confirm(const struct job *job, const struct trace *replay, bool with_floats,
                    struct outcome *outcome)
{
    struct rules rules = {0};
    const struct schema *schema = &job->trace->header.schema;
    for (const struct channel *channel = schema->channels;
         !with_floats && channel < schema->channels + schema->declared_count; channel++) {
        for (uint32_t i = 0; i < channel->field_count; i++) {
            const struct field *field = &channel->fields[i];
            char *pattern = format_text("%s.%s", channel->name, field->name);
            if (type_is_float(field->type) || field->scale != 0)
                rules_add(&rules, RULE_IGNORE, pattern, &(struct error){0});
            free(pattern);
        }
    }

    struct source recorded = source_of_trace(job->trace, (struct source_options){0});
    struct source actual = source_of_trace(replay, (struct source_options){0});
    lockstep_compare(&recorded, &actual,
                     (struct lockstep_options){.rules = &rules, .doubt_is_difference = true},
                     outcome);
    source_close(&recorded);
    source_close(&actual);
    rules_free(&rules);
}

static bool has_only_floats(const struct channel *channel)
{
    for (uint32_t i = 0; i < channel->field_count; i++) {
        if (!type_is_float(channel->fields[i].type) && channel->fields[i].scale == 0)
            return false;
    }
    return true;
}

static void open_stories(struct teller *teller, const struct job *job, const struct trace *replay)
{
    struct outcome in_full = {0}, but_floats = {0};
    if (replay) {
        confirm(job, replay, true, &in_full);
        confirm(job, replay, false, &but_floats);
    }

    const struct schema *schema = &teller->trace->header.schema;
    for (const struct channel *channel = schema->channels;
         channel < schema->channels + schema->declared_count; channel++) {
        if (channel->forecasts || !schema_channel(&job->trace->header.schema, channel->name))
            continue;

        struct story *story = APPEND(teller->stories, teller->count);
        story->channel = channel;
        story->label_changes = allocate(channel->field_count, sizeof *story->label_changes);
        story->measures_end = story->events_end = NEVER;
        if (header_stores(&job->trace->header, channel))
            continue;
        story->measures_end = confirmed_until(&in_full, job->trace, channel);
        story->events_end = has_only_floats(channel)
                                ? story->measures_end
                                : confirmed_until(&but_floats, job->trace, channel);
    }
    outcome_free(&in_full);
    outcome_free(&but_floats);
}

bool events_tell(struct texts *lines, struct job *job, struct error *error)
{
    struct outcome ignored = {0};
    struct trace *replay = job->trace->header.lean ? rerun(job, job->trace, &job->suite->modules,
                                                           MAX_FRAME, &ignored, error)
                                                   : NULL;
    if (job->trace->header.lean && !replay)
        texts_add(&job->suite->notes, "%s is lean, and cannot be replayed: %s", job->trace->path,
                  error->message);
    outcome_free(&ignored);

    struct teller teller = {.trace = replay ? replay : job->trace};
    open_stories(&teller, job, replay);
    bool good = make_pass(&teller, error);
    teller.lines = lines;
    tell_start(&teller, &job->trace->header);
    good = good && make_pass(&teller, error);
    tell_end(&teller, job->trace);

    for (struct story *story = teller.stories; story < teller.stories + teller.count; story++) {
        tell_counts(&teller, story);
        free(story->label_changes);
        table_free(&story->previous);
    }
    free(teller.stories);
    buffer_free(&teller.line);
    trace_close(replay);
    return good;
}
