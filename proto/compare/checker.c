#include "checker.h"

#include <inttypes.h>

struct checker {
    const struct trace *trace;
    struct differ *differ;
    struct cursor *cursor;

    /* The frames that wait to be compared. There is a series for each recorded channel. */
    uint64_t first;
    uint64_t next;
    struct series *actual;
    struct series *converted; /* where the two layouts are not identical */
    struct buffer scratch;
};

struct checker *checker_open(const struct trace *trace, struct differ *differ)
{
    struct checker *checker = allocate(1, sizeof *checker);
    checker->trace = trace;
    checker->differ = differ;
    checker->cursor = cursor_open(trace);
    checker->actual = allocate(differ->recorded.count, sizeof(struct series));
    checker->converted = allocate(differ->recorded.count, sizeof(struct series));
    return checker;
}

void checker_close(struct checker *checker)
{
    if (!checker)
        return;

    series_free_all(checker->actual, checker->trace->header.schema.count);
    series_free_all(checker->converted, checker->trace->header.schema.count);
    cursor_close(checker->cursor);
    buffer_free(&checker->scratch);
    free(checker);
}

void checker_start_after(struct checker *checker, const struct frame *frame)
{
    checker->first = checker->next = frame->number + 1;
    for (uint32_t i = 0; i < checker->differ->recorded.count; i++) {
        struct pair *pair = &checker->differ->pairs[i];
        if (!pair->actual || !pair->actual->held)
            continue;

        const struct rows *rows = &frame->channels[pair->actual->index];
        struct rows converted = converter_run(&pair->converter, rows);
        table_set(&checker->actual[i].before, pair->actual, rows);
        table_set(&checker->converted[i].before, pair->recorded, &converted);
    }
}

/* The waiting frames of a channel, in the recorded layout. */
static const struct series *as_recorded(struct checker *checker, struct pair *pair)
{
    uint32_t index = pair->recorded->index;
    if (pair->converter.identical)
        return &checker->actual[index];

    for (uint32_t i = 0; i < pair->recorded->field_count; i++)
        pair->converter.fields[i].lossy = false;

    for (uint64_t frame = checker->first; frame < checker->next; frame++) {
        struct rows rows = series_rows(&checker->actual[index], pair->actual, frame);
        if (pair->actual->held && pair->recorded->held && !rows.fresh)
            continue;
        rows = converter_run(&pair->converter, &rows);
        series_add(&checker->converted[index], pair->recorded, frame, &rows);
    }
    return &checker->converted[index];
}

static bool lost_anything(const struct pair *pair)
{
    for (uint32_t i = 0; i < pair->recorded->field_count; i++) {
        if (pair->converter.fields[i].lossy)
            return true;
    }
    return false;
}

static bool compare_rows(struct checker *checker, struct pair *pair, struct error *error)
{
    for (uint64_t frame = checker->first; frame < checker->next; frame++) {
        struct rows recorded;
        if (!cursor_rows(checker->cursor, frame, pair->recorded, &recorded, error))
            return false;

        struct rows actual =
            series_rows(&checker->actual[pair->recorded->index], pair->actual, frame);
        pair_compare(pair, frame, &recorded, &actual);
    }
    return true;
}

/* Keys say which rows there are, so they count as much as any field of those rows does. */
static enum extent extent_of(const struct pair *pair, const struct field *field)
{
    const struct channel *channel = pair->recorded;
    bool is_key = channel_is_sorted(channel) && field_is_key(field);
    enum extent widest = selection_of_field(&pair->selection, field);
    for (uint32_t i = 0; is_key && i < channel->field_count; i++) {
        enum extent extent = selection_of_field(&pair->selection, &channel->fields[i]);
        widest = extent > widest ? extent : widest;
    }
    return widest;
}

void checker_judge_digest(struct differ *differ, struct pair *pair, const struct field *field,
                          struct chunk_span span)
{
    const struct field *now = pair->converter.fields[field - pair->recorded->fields].source;
    enum extent extent = extent_of(pair, field);
    if (!now || extent == EXTENT_NONE)
        return;

    if (differ->digests_decide ||
        (extent == EXTENT_ALL && !selection_tolerates_field(&pair->selection, field)))
        pair_differs_within(pair, field, span.first, span.last);
    else if (!differ->undecided)
        differ->undecided = format_text("%s.%s differs in frames %" PRIu64 " to %" PRIu64,
                                        pair->recorded->name, field->name, span.first, span.last);
}

static void compare_digests(struct checker *checker, struct pair *pair, const struct series *series)
{
    const struct channel *channel = pair->recorded;
    const struct chunk_part *part = cursor_part(checker->cursor, channel);
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        if (pair->converter.fields[i].lossy ||
            series_field_digest(series, channel, field, &checker->scratch) !=
                chunk_field_digest(part, i))
            checker_judge_digest(checker->differ, pair, field, cursor_span(checker->cursor));
    }
}

static bool settle_channel(struct checker *checker, struct pair *pair, struct error *error)
{
    struct chunk_span span = cursor_span(checker->cursor);
    bool whole_chunk = checker->first == span.first && checker->next == span.last + 1;
    const struct series *series = as_recorded(checker, pair);

    /* Held rows that differed before go on differing without a word in any digest. */
    bool agrees = whole_chunk && !(pair->differs && pair->recorded->held) && !lost_anything(pair) &&
                  series_digest(series) == cursor_part(checker->cursor, pair->recorded)->digest;
    if (agrees)
        return true;
    if (header_stores(&checker->trace->header, pair->recorded))
        return compare_rows(checker, pair, error);
    if (whole_chunk)
        compare_digests(checker, pair, series);
    return true;
}

bool checker_finish(struct checker *checker, struct error *error)
{
    for (uint32_t i = 0; checker->first < checker->next && i < checker->differ->recorded.count;
         i++) {
        struct pair *pair = &checker->differ->pairs[i];
        if (!pair->actual)
            continue;
        if (!settle_channel(checker, pair, error))
            return false;
        series_go_on(&checker->actual[i], pair->actual);
        series_go_on(&checker->converted[i], pair->recorded);
    }
    checker->first = checker->next;
    return true;
}

bool checker_add(struct checker *checker, const struct frame *frame, struct error *error)
{
    if (frame->number > trace_last_complete_frame(checker->trace))
        return true;
    if (checker->first == checker->next && !cursor_seek(checker->cursor, frame->number, error))
        return false;

    differ_observe(checker->differ, frame);
    for (uint32_t i = 0; i < checker->differ->recorded.count; i++) {
        const struct channel *channel = checker->differ->pairs[i].actual;
        if (channel)
            series_add(&checker->actual[i], channel, frame->number,
                       &frame->channels[channel->index]);
    }
    checker->next = frame->number + 1;
    return frame->number < cursor_span(checker->cursor).last || checker_finish(checker, error);
}
