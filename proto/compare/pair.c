#include "pair.h"

#include <assert.h>
#include <float.h>
#include <math.h>

#include "core/path.h"
#include "distance.h"

#define HALF_TURN 180

/* The two sides of one frame. `converted` is the actual rows, in the recorded layout and order. */
struct sides {
    uint64_t frame;
    const struct rows *recorded;
    const struct rows *actual;
    struct rows converted;
    bool tallies;
    struct mismatch_listener listener;
};

void pair_join(struct pair *pair, const struct channel *actual, const struct rules *rules)
{
    pair->actual = actual;
    pair->awaits_row = selection_needs_rows(&pair->selection);
    selection_init(&pair->actual_selection, rules, actual);
    converter_init(&pair->converter, actual, pair->recorded);
    row_matcher_init(&pair->matcher, &pair->converter, &pair->selection);
}

void pair_free(struct pair *pair)
{
    selection_free(&pair->selection);
    selection_free(&pair->actual_selection);
    converter_free(&pair->converter);
    row_matcher_free(&pair->matcher);
    channel_outcome_free(&pair->tally);
}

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
    struct value before = cell_value_beside(recorded, actual, index);
    struct value now = cell_value_beside(actual, recorded, index);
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
    struct value before = cell_value_beside(recorded, actual, index);
    struct value now = cell_value_beside(actual, recorded, index);
    struct spot spot = {recorded->rows, recorded->row, recorded->field, index};
    if (values_agree(recorded->field, &before, actual->field, &now) ||
        !selection_has_value(&pair->selection, spot))
        return false;

    double tolerance;
    if (!selection_tolerance(&pair->selection, spot, &tolerance))
        return true;

    /* A NaN is within no tolerance, and neither is a rotation of another form. */
    if (!field_is_rotation(recorded->field))
        return !(value_distance(&before, &now) <= tolerance);
    return !(turns(recorded, actual) && cell_lengths_agree(recorded, actual) &&
             cell_angle(recorded, actual) <= tolerance);
}

static bool is_excused(const struct pair *pair, struct discrepancy found)
{
    return pair->excuser.excuses && pair->excuser.excuses(pair->excuser.context, &found);
}

static bool value_is_excused(const struct pair *pair, uint64_t frame, const struct cell *recorded,
                             const struct cell *actual, uint32_t index)
{
    const struct field *field = recorded->field;
    struct discrepancy found = {frame, pair->recorded, field, .apart = NAN};
    if (!pair->excuser.excuses || !type_is_float(field->type) ||
        !type_is_float(actual->field->type))
        return is_excused(pair, found);

    struct value before = cell_value(recorded, index);
    struct value now = cell_value(actual, index);
    bool is_turn = turns(recorded, actual) && cell_lengths_agree(recorded, actual);
    bool is_single = field->type == RTK_F32 || actual->field->type == RTK_F32;
    found.apart = is_turn ? cell_angle(recorded, actual) : value_distance(&before, &now);
    found.size = is_turn ? HALF_TURN : fmax(fabs(before.real), fabs(now.real));
    found.last_digit = found.size * (is_single ? FLT_EPSILON : DBL_EPSILON);
    if (!isfinite(found.apart))
        found.apart = NAN;
    return is_excused(pair, found);
}

static void tell(const struct sides *sides, struct mismatch mismatch)
{
    if (sides->listener.hear)
        sides->listener.hear(sides->listener.context, mismatch);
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
            if (value_differs(pair, &recorded, &actual, index) &&
                !value_is_excused(pair, sides->frame, &recorded, &actual, index)) {
                if (sides->tallies)
                    note_value(pair, sides->frame, &recorded, &actual, index);
                tell(sides, (struct mismatch){row, actual.row, field, index});
                differs = true;
            }
        }
    }
    return differs;
}

static bool lone_row_counts(struct pair *pair, const struct sides *sides, struct row_match match)
{
    bool was_there = match.recorded != NO_ROW;
    uint32_t actual_row = was_there ? NO_ROW : converter_origin(&pair->converter, match.converted);
    struct cell cell = {pair->recorded, &sides->converted, match.converted, NULL};
    if (was_there)
        cell = (struct cell){pair->recorded, sides->recorded, match.recorded, NULL};
    else if (match.foreign ||
             (channel_is_sorted(pair->recorded) && !converter_restores_order(&pair->converter)))
        cell = (struct cell){pair->actual, sides->actual, actual_row, NULL};

    const struct selection *selection =
        cell.channel == pair->recorded ? &pair->selection : &pair->actual_selection;
    if (!selection_has_row(selection, cell.rows, cell.row) ||
        is_excused(pair, (struct discrepancy){sides->frame, pair->recorded, .apart = NAN}))
        return false;

    tell(sides, (struct mismatch){match.recorded, actual_row, NULL, 0});
    if (sides->tallies && !pair->tally.first.found)
        set_first(pair, sides->frame, path_of(&cell, NO_INDEX),
                  value_of_text(was_there ? "present" : "absent"),
                  value_of_text(was_there ? "absent" : "present"));
    return true;
}

static bool match_differs(struct pair *pair, const struct sides *sides, struct row_match match)
{
    if (match.recorded == NO_ROW || match.converted == NO_ROW)
        return lone_row_counts(pair, sides, match);
    if (!match.guessed || pair->guesses_count)
        return rows_differ(pair, sides, match.recorded, match.converted);

    struct sides silent = {
        .recorded = sides->recorded, .actual = sides->actual, .converted = sides->converted};
    pair->ambiguous |= rows_differ(pair, &silent, match.recorded, match.converted);
    return false;
}

static bool frames_differ(struct pair *pair, struct sides sides)
{
    if (pair->converter.identical && rows_equal(pair->recorded, sides.recorded, sides.actual))
        return false;

    size_t count;
    sides.converted = converter_run(&pair->converter, sides.actual);
    const struct row_match *matches =
        row_matcher_run(&pair->matcher, sides.recorded, sides.actual, &sides.converted, &count);

    bool differs = false;
    for (size_t i = 0; i < count; i++)
        differs |= match_differs(pair, &sides, matches[i]);
    return differs;
}

bool pair_inspect(struct pair *pair, const struct rows *recorded, const struct rows *actual,
                  struct mismatch_listener listener)
{
    return frames_differ(
        pair, (struct sides){.recorded = recorded, .actual = actual, .listener = listener});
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
    assert(pair->actual && frame >= pair->next_frame);
    bool as_before = pair->recorded->held && pair->actual->held && !recorded->fresh &&
                     !actual->fresh && frame == pair->next_frame;
    if (!as_before)
        pair->differs =
            frames_differ(pair, (struct sides){frame, recorded, actual, .tallies = true});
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
