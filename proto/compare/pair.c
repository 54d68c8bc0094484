#include "pair.h"

#include <math.h>

#include "core/path.h"
#include "distance.h"

/* The two sides of one frame. `converted` is the actual rows, in the recorded layout and order. */
struct sides {
    uint64_t frame;
    const struct rows *recorded;
    const struct rows *actual;
    struct rows converted;
};

static char *path_of(const struct cell *cell, uint32_t index)
{
    struct buffer path = {0};
    path_print(&path, cell->channel, cell->rows, cell->row, cell->field, index);
    return buffer_text(&path);
}

static char *name_of(const struct cell *cell)
{
    struct cell name = {cell->channel, cell->rows, cell->row, channel_field(cell->channel, "name")};
    return name.field ? copy_text(cell_value(&name, 0).label) : NULL;
}

/* Takes over the path. */
static void set_first(struct pair *pair, uint64_t frame, char *path, struct value expected,
                      struct value actual)
{
    pair->tally.first = (struct difference){
        .found = true,
        .frame = frame,
        .last_frame = frame,
        .has_values = true,
        .field = path,
        .expected = value_copy(&expected),
        .actual = value_copy(&actual),
    };
}

static void widen_gap(struct gap *gap, uint64_t frame, const struct cell *cell, uint32_t index,
                      double size, const char *unit)
{
    if (!(size > gap->size))
        return;

    free(gap->field);
    free(gap->row_name);
    free(gap->unit);
    *gap = (struct gap){path_of(cell, index), name_of(cell), frame, size, copy_text(unit)};
}

static bool turns(const struct cell *recorded, const struct cell *actual)
{
    return field_is_rotation(recorded->field) && actual->field->count == recorded->field->count;
}

static bool is_place(const struct cell *recorded, const struct cell *actual)
{
    return recorded->field->role == RTK_POSITION && actual->field->count >= recorded->field->count;
}

static void note_value(struct pair *pair, uint64_t frame, const struct cell *recorded,
                       const struct cell *actual, uint32_t index)
{
    struct channel_outcome *tally = &pair->tally;
    struct value before = cell_value(recorded, index);
    struct value now = cell_value(actual, index);
    const struct field *field = recorded->field;

    if (!tally->first.found) {
        set_first(pair, frame, path_of(recorded, index), before, now);
        tally->first.row_name = name_of(recorded);
        pair->first_field = field;
        tally->first.angle = turns(recorded, actual) ? cell_angle(recorded, actual) : NAN;
        tally->first.has_angle = isfinite(tally->first.angle);
    }

    if (turns(recorded, actual))
        widen_gap(&tally->gaps[GAP_ROTATION], frame, recorded, NO_INDEX,
                  cell_angle(recorded, actual), "degrees");
    else if (is_place(recorded, actual))
        widen_gap(&tally->gaps[GAP_POSITION], frame, recorded, NO_INDEX,
                  cell_distance(recorded, actual), field->unit);
    else if (field == pair->first_field && type_is_number(field->type) && !field->labels.count)
        widen_gap(&tally->gaps[GAP_FIRST_FIELD], frame, recorded, index,
                  value_distance(&before, &now), field->unit);
}

static bool value_differs(const struct pair *pair, const struct cell *recorded,
                          const struct cell *actual, uint32_t index)
{
    struct value before = cell_value(recorded, index);
    struct value now = cell_value(actual, index);
    struct spot spot = {recorded->rows, recorded->row, recorded->field, index};

    /* A number that had no label has changed if it now stands for a label that another had. */
    bool relabeled = now.label && !before.label &&
                     labels_find(&recorded->field->labels, now.label, strlen(now.label)) >= 0;
    if ((value_equal(&before, &now) && !relabeled) || !selection_has_value(&pair->selection, spot))
        return false;

    double tolerance;
    if (!selection_tolerance(&pair->selection, spot, &tolerance))
        return true;

    /* A NaN is within no tolerance. */
    double apart =
        turns(recorded, actual) ? cell_angle(recorded, actual) : value_distance(&before, &now);
    return !(apart <= tolerance);
}

static void tell(const struct pair *pair, struct mismatch mismatch)
{
    if (pair->listen)
        pair->listen(pair->listener, mismatch);
}

static bool rows_differ(struct pair *pair, const struct sides *sides, uint32_t row, uint32_t twin)
{
    const struct channel *channel = pair->recorded;
    const uint8_t *before = rows_at(channel, sides->recorded, row);
    const uint8_t *now = rows_at(channel, &sides->converted, twin);
    bool differs = false;

    for (uint32_t i = 0; i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        const struct converted_field *converted = &pair->converter.fields[i];
        if (!converted->source ||
            (converted->verbatim && field->type != RTK_BYTES &&
             memcmp(before + field->offset, now + field->offset, field_size(field)) == 0))
            continue;

        /* The values are taken as they were published, as a conversion may have lost something. */
        struct cell recorded = {channel, sides->recorded, row, field};
        struct cell actual = {pair->actual, sides->actual, converter_origin(&pair->converter, twin),
                              converted->source};
        for (uint32_t index = 0; index < field->count && index < actual.field->count; index++) {
            if (value_differs(pair, &recorded, &actual, index)) {
                note_value(pair, sides->frame, &recorded, &actual, index);
                tell(pair, (struct mismatch){row, actual.row, field, index});
                differs = true;
            }
        }
    }
    return differs;
}

static bool lone_row_counts(struct pair *pair, const struct sides *sides, const struct rows *rows,
                            uint32_t row)
{
    if (!selection_has_row(&pair->selection, rows, row))
        return false;

    bool was_there = rows == sides->recorded;
    if (was_there)
        tell(pair, (struct mismatch){row, NO_ROW, NULL, 0});
    else
        tell(pair, (struct mismatch){NO_ROW, converter_origin(&pair->converter, row), NULL, 0});

    if (!pair->tally.first.found) {
        char *path = path_of(&(struct cell){pair->recorded, rows, row, NULL}, NO_INDEX);
        set_first(pair, sides->frame, path, value_of_text(was_there ? "present" : "absent"),
                  value_of_text(was_there ? "absent" : "present"));
    }
    return true;
}

/* Negative if the recorded row comes first, and 0 if the two belong together. */
static int next_in_order(const struct pair *pair, const struct sides *sides, uint32_t row,
                         uint32_t twin)
{
    if (row == sides->recorded->count)
        return 1;
    if (twin == sides->converted.count)
        return -1;
    if (!channel_is_sorted(pair->recorded))
        return 0;
    return row_order(pair->recorded, rows_at(pair->recorded, sides->recorded, row),
                     rows_at(pair->recorded, &sides->converted, twin));
}

static bool frames_differ(struct pair *pair, uint64_t frame, const struct rows *recorded,
                          const struct rows *actual)
{
    if (pair->converter.identical && rows_equal(pair->recorded, recorded, actual))
        return false;

    struct sides sides = {frame, recorded, actual, converter_run(&pair->converter, actual)};
    bool differs = false;
    for (uint32_t row = 0, twin = 0; row < recorded->count || twin < sides.converted.count;) {
        int order = next_in_order(pair, &sides, row, twin);
        if (order < 0)
            differs |= lone_row_counts(pair, &sides, recorded, row++);
        else if (order > 0)
            differs |= lone_row_counts(pair, &sides, &sides.converted, twin++);
        else
            differs |= rows_differ(pair, &sides, row++, twin++);
    }
    return differs;
}

static void count_frames(struct pair *pair, uint64_t first, uint64_t last)
{
    struct channel_outcome *tally = &pair->tally;
    if (tally->frames > 0 && first <= tally->last_frame)
        first = tally->last_frame + 1;
    if (first <= last) {
        tally->frames += last - first + 1;
        tally->last_frame = last;
    }
}

void pair_compare(struct pair *pair, uint64_t frame, const struct rows *recorded,
                  const struct rows *actual)
{
    bool as_before = pair->recorded->held && pair->actual->held && !recorded->fresh &&
                     !actual->fresh && frame == pair->next_frame;
    if (!as_before)
        pair->differs = frames_differ(pair, frame, recorded, actual);
    pair->next_frame = frame + 1;

    if (pair->differs)
        count_frames(pair, frame, frame);
}

void pair_differs_within(struct pair *pair, const struct field *field, uint64_t first,
                         uint64_t last)
{
    if (!pair->tally.first.found)
        pair->tally.first = (struct difference){
            .found = true,
            .frame = first,
            .last_frame = last,
            .field = format_text("%s.%s", pair->recorded->name, field->name),
        };
    count_frames(pair, first, last);
}

void pair_lacks(struct pair *pair, const char *path)
{
    if (!pair->tally.first.found)
        set_first(pair, 0, copy_text(path), value_of_text("present"), value_of_text("removed"));
    pair->lacks_something = true;
}
