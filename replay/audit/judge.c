/* forecast_settle(): holds each row that is due against its subject. */
#include "forecast.h"

#include <inttypes.h>
#include <math.h>

#include "compare/distance.h"
#include "core/path.h"

/* A forecast's row beside its subject's. The cells have no field. */
struct meeting {
    struct forecast *forecast;
    uint64_t made;
    uint64_t ahead;
    struct cell predicted;
    struct cell actual;
    struct tally *tallies[2]; /* the horizon's and the total */
};

static struct cell with_field(struct cell cell, const struct field *field)
{
    cell.field = field;
    return cell;
}

static char *path_of(struct cell cell, uint32_t index)
{
    struct buffer path = {0};
    path_print(&path, cell.channel, cell.rows, cell.row, cell.field, index);
    return buffer_text(&path);
}

static void note_miss(const struct meeting *meeting, struct cell predicted, struct cell actual,
                      uint32_t axis, const char *what)
{
    struct difference *miss = &meeting->forecast->result.first_miss;
    if (miss->found)
        return;

    char *subject = path_of(meeting->actual, NO_INDEX);
    *miss = (struct difference){
        .found = true,
        .frame = meeting->made,
        .last_frame = meeting->made,
        .has_values = true,
        .field = path_of(predicted, axis),
        .expected = cell_value(&predicted, axis),
        .actual = cell_value(&actual, axis),
        .message = format_text("%s %s in frame %" PRIu64 ", at horizon %" PRIu64, subject, what,
                               meeting->made + meeting->ahead, meeting->ahead),
    };
    miss->expected.label = miss->actual.label = NULL;
    free(subject);
}

static void add_error(struct errors *errors, const struct meeting *meeting, double distance)
{
    errors->count++;
    errors->sum += distance;
    if (!(distance > errors->largest))
        return;

    free(errors->worst_row);
    errors->largest = distance;
    errors->worst_frame = meeting->made;
    errors->worst_row = path_of(meeting->predicted, NO_INDEX);
}

static double tolerance_for(const struct forecast *forecast, struct cell predicted,
                            struct cell actual)
{
    double tolerance = 0;
    if (!selection_tolerance(&forecast->selection,
                             (struct spot){predicted.rows, predicted.row, predicted.field, 0},
                             &tolerance))
        selection_tolerance(&forecast->subject_selection,
                            (struct spot){actual.rows, actual.row, actual.field, 0}, &tolerance);
    return tolerance;
}

static uint32_t worst_axis(struct cell predicted, struct cell actual)
{
    uint32_t worst = 0;
    double largest = 0;
    for (uint32_t axis = 0; axis < predicted.field->count; axis++) {
        struct value a = cell_value(&predicted, axis);
        struct value b = cell_value(&actual, axis);
        if (!(value_distance(&a, &b) <= largest) && !isnan(largest)) {
            largest = value_distance(&a, &b);
            worst = axis;
        }
    }
    return worst;
}

static bool is_selected(const struct forecast *forecast, struct cell cell)
{
    return selection_has_value(&forecast->selection,
                               (struct spot){cell.rows, cell.row, cell.field, 0});
}

static bool judge_position(const struct meeting *meeting)
{
    const struct forecast *forecast = meeting->forecast;
    struct cell predicted = with_field(meeting->predicted, forecast->predicted.position);
    struct cell actual = with_field(meeting->actual, forecast->actual.position);
    if (!predicted.field || !is_selected(forecast, predicted))
        return false;

    struct cell flag = with_field(predicted, forecast->exact);
    bool exact = !flag.field || cell_value(&flag, 0).natural;
    double distance = cell_distance(&predicted, &actual);
    if (isnan(distance))
        distance = INFINITY;

    bool misplaced = exact && distance > 0 && distance > tolerance_for(forecast, predicted, actual);
    for (size_t i = 0; i < COUNT_OF(meeting->tallies); i++) {
        struct tally *tally = meeting->tallies[i];
        add_error(exact ? &tally->exact : &tally->guessed, meeting, distance);
        tally->misplaced += misplaced;
    }
    if (misplaced)
        note_miss(meeting, predicted, actual, worst_axis(predicted, actual), "was elsewhere");
    return exact;
}

static long double number_in(struct cell cell, uint32_t axis)
{
    struct value value = cell_value(&cell, axis);
    return value_number(&value);
}

static bool judge_box(const struct meeting *meeting)
{
    const struct forecast *forecast = meeting->forecast;
    struct cell low = with_field(meeting->predicted, forecast->predicted.low);
    struct cell high = with_field(meeting->predicted, forecast->predicted.high);
    struct cell hull_low = with_field(meeting->actual, forecast->actual.low);
    struct cell hull_high = with_field(meeting->actual, forecast->actual.high);
    if (!low.field || !is_selected(forecast, low) || !is_selected(forecast, high))
        return false;

    bool covered = true;
    for (uint32_t axis = 0; axis < low.field->count; axis++) {
        bool below = !(number_in(low, axis) <= number_in(hull_low, axis));
        bool above = !(number_in(high, axis) >= number_in(hull_high, axis));
        if (below || above)
            note_miss(meeting, below ? low : high, below ? hull_low : hull_high, axis,
                      "was outside the box");
        covered &= !below && !above;

        double size = (double)(number_in(high, axis) - number_in(low, axis));
        for (size_t i = 0; i < COUNT_OF(meeting->tallies); i++) {
            struct tally *tally = meeting->tallies[i];
            tally->box_sizes[axis] += size;
            tally->largest_box[axis] = fmax(tally->largest_box[axis], size);
        }
    }

    for (size_t i = 0; i < COUNT_OF(meeting->tallies); i++) {
        meeting->tallies[i]->boxes++;
        meeting->tallies[i]->uncovered += !covered;
    }
    return true;
}

static int64_t find_subject(const struct forecast *forecast, const struct rows *rows, uint32_t row,
                            const struct rows *subjects)
{
    uint32_t parts = forecast->channel->key_count - 1;
    if (parts == 0)
        return subjects->count ? 0 : -1;

    struct key key = row_key(forecast->channel, rows, row);
    key.parts[parts] = 0;
    return rows_find(forecast->subject, subjects, &key);
}

void forecast_settle(struct forecast *forecast, uint64_t frame, const struct rows *subjects,
                     uint64_t disturbed)
{
    struct table *due = &forecast->waiting[frame % forecast->ring_size];
    struct rows rows = table_rows(due);
    for (uint32_t row = 0; row < rows.count; row++) {
        uint64_t ahead = forecast_ahead(forecast, &rows, row);
        int64_t subject = find_subject(forecast, &rows, row, subjects);
        struct meeting meeting = {
            .forecast = forecast,
            .made = frame - ahead,
            .ahead = ahead,
            .predicted = {forecast->channel, &rows, row, NULL},
            .actual = {forecast->subject, subjects, (uint32_t)subject, NULL},
            .tallies = {&forecast->result.horizons[ahead], &forecast->result.total},
        };

        /* A row that promises neither its position nor a box is compared with nothing. */
        bool is_void = disturbed > 0 && meeting.made <= disturbed;
        bool promised = !is_void && subject >= 0 && judge_position(&meeting);
        promised |= !is_void && subject >= 0 && judge_box(&meeting);
        for (size_t i = 0; i < COUNT_OF(meeting.tallies); i++) {
            meeting.tallies[i]->voided += is_void;
            meeting.tallies[i]->unmatched += !is_void && subject < 0;
            meeting.tallies[i]->compared += promised;
        }
    }
    table_clear(due);
}
