#include "digest_check.h"

#include <assert.h>
#include <inttypes.h>

#include "suspects.h"

/* The rows of one channel that wait for their chunk's end. */
struct waiting {
    struct pair *pair;
    const struct channel *given;  /* as they come */
    const struct channel *traced; /* as the trace has them */
    struct converter converter;
    struct series series;
    struct series converted; /* where the two layouts are not identical */
};

struct digest_check {
    struct differ *differ;
    const struct trace *trace;
    enum run_side side;
    struct cursor *cursor;

    uint64_t first; /* of the frames that wait */
    uint64_t next;
    uint64_t chunk_end;
    struct waiting *channels;
    size_t count;
    struct buffer scratch;
};

struct digest_check *digest_check_open(struct differ *differ, const struct trace *trace,
                                       enum run_side side)
{
    struct digest_check *check = allocate(1, sizeof *check);
    *check = (struct digest_check){.differ = differ, .trace = trace, .side = side};
    check->cursor = cursor_open(trace);
    check->first = check->next = differ->options.first_frame;

    for (uint32_t i = 0; i < differ->recorded.count; i++) {
        struct pair *pair = &differ->pairs[i];
        if (!pair->actual)
            continue;

        struct waiting *waiting = APPEND(check->channels, check->count);
        waiting->pair = pair;
        waiting->traced = pair_channel(pair, side);
        waiting->given = side == SIDE_RECORDED ? pair->actual : pair->recorded;
        converter_init(&waiting->converter, waiting->given, waiting->traced);
    }
    return check;
}

void digest_check_close(struct digest_check *check)
{
    if (!check)
        return;

    for (size_t i = 0; i < check->count; i++) {
        converter_free(&check->channels[i].converter);
        series_free(&check->channels[i].series);
        series_free(&check->channels[i].converted);
    }
    free(check->channels);
    cursor_close(check->cursor);
    buffer_free(&check->scratch);
    free(check);
}

/* Keys say which rows there are, so they count as much as any field of those rows does. */
static enum extent extent_of(const struct pair *pair, const struct field *field)
{
    const struct channel *channel = pair->recorded;
    enum extent widest = selection_of_field(&pair->selection, field);
    bool is_key = row_matcher_goes_by(&pair->matcher, field);
    for (uint32_t i = 0; is_key && i < channel->field_count; i++) {
        enum extent extent = selection_of_field(&pair->selection, &channel->fields[i]);
        widest = extent > widest ? extent : widest;
    }
    return widest;
}

/* A recorded field's digest is not that of the actual one. If they are not `alike`, the two were
 * taken over other rows or values, and may differ though nothing does. */
static void judge_field(struct differ *differ, struct pair *pair, const struct field *field,
                        bool alike, uint64_t first, uint64_t last)
{
    enum extent extent = extent_of(pair, field);
    bool is_exact = extent == EXTENT_ALL && !selection_tolerates_field(&pair->selection, field);
    if (extent == EXTENT_NONE)
        return;

    if (differ->options.doubt_is_difference || (alike && is_exact)) {
        pair_differs_within(pair, field, first, last);
        return;
    }

    pair->undecided = true;
    differ_leave_undecided(
        differ,
        "%s.%s differs in frames %" PRIu64 " to %" PRIu64 ", but a lean trace cannot tell %s; "
        "verify can, given the build that recorded it with --baseline",
        pair->recorded->name, field->name, first, last,
        alike ? "by how much or in which row" : "whether only its declaration has changed");
}

/* Takes over the suspects. */
static void judge_suspects(struct differ *differ, struct pair *pair, struct suspects *suspects)
{
    suspects_sort(suspects);
    for (size_t i = 0; i < suspects->count; i++) {
        const struct suspect *each = &suspects->items[i];
        judge_field(differ, pair, each->field, each->alike, each->first, each->last);
    }
    free(suspects->items);
}

/* The waiting frames of a channel, in the trace's layout. */
static const struct series *as_traced(const struct digest_check *check, struct waiting *waiting)
{
    if (waiting->converter.identical)
        return &waiting->series;

    for (uint32_t i = 0; i < waiting->traced->field_count; i++)
        waiting->converter.fields[i].lossy = false;

    for (uint64_t frame = check->first; frame < check->next; frame++) {
        struct rows rows = series_rows(&waiting->series, waiting->given, frame);
        if (waiting->given->held && waiting->traced->held && !rows.fresh)
            continue;
        rows = converter_run(&waiting->converter, &rows);
        series_add(&waiting->converted, waiting->traced, frame, &rows);
    }
    return &waiting->converted;
}

static bool lost_anything(const struct waiting *waiting)
{
    for (uint32_t i = 0; i < waiting->traced->field_count; i++) {
        if (waiting->converter.fields[i].lossy)
            return true;
    }
    return false;
}

static bool compare_rows(struct digest_check *check, struct waiting *waiting, struct error *error)
{
    for (uint64_t frame = check->first; frame < check->next; frame++) {
        struct rows traced;
        if (!cursor_rows(check->cursor, frame, waiting->traced, &traced, error))
            return false;

        struct rows given = series_rows(&waiting->series, waiting->given, frame);
        if (check->side == SIDE_RECORDED)
            pair_compare(waiting->pair, frame, &traced, &given);
        else
            pair_compare(waiting->pair, frame, &given, &traced);
    }
    return true;
}

static void compare_fields(struct digest_check *check, const struct waiting *waiting,
                           const struct series *series)
{
    struct pair *pair = waiting->pair;
    const struct chunk_part *part = cursor_part(check->cursor, waiting->traced);
    struct suspects suspects = {0};
    for (uint32_t i = 0; i < pair->recorded->field_count; i++) {
        const struct field *recorded = &pair->recorded->fields[i];
        const struct field *actual = pair->converter.fields[i].source;
        if (!actual)
            continue;

        const struct field *traced = check->side == SIDE_RECORDED ? recorded : actual;
        uint32_t place = (uint32_t)(traced - waiting->traced->fields);
        const struct converted_field *converted = &waiting->converter.fields[place];
        if (!converted->lossy &&
            chunk_field_digest(part, place) ==
                series_field_digest(series, waiting->traced, traced, &check->scratch))
            continue;

        bool alike = converter_restores_order(&waiting->converter) &&
                     converted->source->count >= traced->count;

        /* A value that was lost in converting it may be in any frame. */
        struct slices theirs;
        slices_of_trace(&theirs, check->cursor, waiting->traced, place, check->first);
        struct slices ours = theirs;
        ours.count = converted->lossy ? 0 : theirs.count;
        slices_digest(&ours, series, waiting->traced, traced, &check->scratch);
        suspects_add(&suspects, (struct suspect){recorded, alike, check->first, check->next - 1},
                     &theirs, &ours);
    }
    judge_suspects(check->differ, pair, &suspects);
}

static bool settle_channel(struct digest_check *check, struct waiting *waiting, bool whole_chunk,
                           struct error *error)
{
    const struct pair *pair = waiting->pair;
    const struct series *series = as_traced(check, waiting);

    /* Held rows that differed before go on differing without a word in any digest. */
    bool agrees = whole_chunk && !(pair->differs && waiting->traced->held) &&
                  !lost_anything(waiting) &&
                  series_digest(series) == cursor_part(check->cursor, waiting->traced)->digest;
    if (agrees)
        return true;
    if (header_stores(&check->trace->header, waiting->traced))
        return compare_rows(check, waiting, error);
    if (whole_chunk)
        compare_fields(check, waiting, series);
    return true;
}

/* Whether the frames that wait are the first of a run that did not begin with frame 0. Its held
 * rows from before are new to us and not to the trace, so no digest can be compared. */
static bool is_mid_run(const struct digest_check *check)
{
    return check->first > 0 && check->first == check->differ->options.first_frame;
}

bool digest_check_finish(struct digest_check *check, struct error *error)
{
    if (check->first == check->next)
        return true;

    struct chunk_span span = cursor_span(check->cursor);
    bool whole_chunk =
        check->first == span.first && check->next == span.last + 1 && !is_mid_run(check);
    bool covered = true;
    for (size_t i = 0; i < check->count; i++) {
        struct waiting *waiting = &check->channels[i];
        if (!settle_channel(check, waiting, whole_chunk, error))
            return false;
        covered &= whole_chunk || header_stores(&check->trace->header, waiting->traced);
        series_go_on(&waiting->series, waiting->given);
        series_go_on(&waiting->converted, waiting->traced);
    }

    if (covered)
        differ_cover(check->differ, check->first, check->next - 1);
    check->first = check->next;
    return true;
}

static void add_held_rows(struct digest_check *check, const struct frame *frame)
{
    for (struct waiting *each = check->channels; each < check->channels + check->count; each++) {
        const struct rows *rows = &frame->channels[each->given->index];
        if (each->given->held && !rows->fresh)
            series_add_fresh(&each->series, each->given, frame->number, rows);
    }
}

bool digest_check_add(struct digest_check *check, const struct frame *frame, struct error *error)
{
    assert(frame->number == check->next);
    if (check->first == check->next) {
        if (!cursor_seek(check->cursor, frame->number, error))
            return false;
        check->chunk_end = cursor_span(check->cursor).last;
        if (is_mid_run(check))
            add_held_rows(check, frame);
    }

    for (struct waiting *each = check->channels; each < check->channels + check->count; each++)
        series_add(&each->series, each->given, frame->number, &frame->channels[each->given->index]);
    return check->next++ < check->chunk_end || digest_check_finish(check, error);
}

static void compare_lean_fields(struct differ *differ, struct pair *pair,
                                const struct cursor *const cursors[2], bool by_window,
                                uint64_t first, uint64_t last)
{
    const struct chunk_part *recorded = cursor_part(cursors[0], pair->recorded);
    const struct chunk_part *actual = cursor_part(cursors[1], pair->actual);
    struct suspects suspects = {0};
    uint64_t (*digest)(const struct chunk_part *, uint32_t) =
        by_window ? chunk_window_digest : chunk_field_digest;
    bool rows_alike =
        pair->recorded->held == pair->actual->held && converter_keeps_keys(&pair->converter);

    for (uint32_t i = 0; i < pair->recorded->field_count; i++) {
        const struct converted_field *now = &pair->converter.fields[i];
        if (!now->source)
            continue;

        /* Equal bytes are equal values only if they are read in the same way. */
        uint32_t place = (uint32_t)(now->source - pair->actual->fields);
        bool equal = digest(recorded, i) == digest(actual, place);
        bool same_reading = pair->recorded->held == pair->actual->held && now->verbatim;
        bool no_rows = !pair->recorded->held && !pair->actual->held && digest(recorded, i) == 0;
        if (equal && (same_reading || no_rows))
            continue;

        struct slices before, after;
        slices_of_trace(&before, cursors[0], pair->recorded, i, first);
        slices_of_trace(&after, cursors[1], pair->actual, place, first);
        struct suspect suspect = {&pair->recorded->fields[i], rows_alike && now->verbatim, first,
                                  last};
        after.count = suspect.alike ? after.count : 0;
        suspects_add(&suspects, suspect, &before, &after);
    }
    judge_suspects(differ, pair, &suspects);
}

void compare_lean_chunks(struct differ *differ, const struct cursor *recorded,
                         const struct cursor *actual)
{
    struct chunk_span a = cursor_span(recorded);
    struct chunk_span b = cursor_span(actual);
    assert(a.last == b.last);
    bool by_window = a.first != b.first;
    if (by_window && a.window != b.window)
        return;

    uint64_t first = by_window ? a.window : a.first;
    for (uint32_t i = 0; i < differ->recorded.count; i++) {
        struct pair *pair = &differ->pairs[i];
        if (pair->actual && pair->recorded->kind != CHANNEL_INPUT)
            compare_lean_fields(differ, pair, (const struct cursor *[]){recorded, actual},
                                by_window, first, a.last);
    }
    differ_cover(differ, first, a.last);
}
