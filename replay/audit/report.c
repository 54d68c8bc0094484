#include "audit.h"

#include <inttypes.h>

#include "text/escape.h"

/* A longer table shows about this many horizons, evenly spread, and the first that missed. */
#define BRIEF_HORIZONS 8

static double mean(double sum, uint64_t count)
{
    return count ? sum / (double)count : 0;
}

static uint64_t rows_in(const struct tally *tally)
{
    return tally->compared + tally->guessed.count + tally->unmatched + tally->voided +
           tally->beyond_end;
}

static bool has_miss(const struct tally *tally)
{
    return tally->misplaced > 0 || tally->uncovered > 0;
}

/* Sizes along each axis, such as "2 x 3.5", in a cell of at least some width. */
static void print_box(struct buffer *out, int width, const struct forecast_result *result,
                      const double *sums, uint64_t count)
{
    struct buffer cell = {0};
    for (uint32_t axis = 0; axis < result->box_axes; axis++)
        buffer_print(&cell, "%s%.3g", axis ? " x " : "", mean(sums[axis], count));
    buffer_print(out, "%*s", width, buffer_text(&cell));
    buffer_free(&cell);
}

static int box_width(const struct forecast_result *result)
{
    return result->box_axes > 2 ? 20 : 13;
}

/* A kind of row that the whole channel lacks gets no columns, and one that a horizon lacks a dash.
 */
static void print_headings(struct buffer *out, const struct forecast_result *result)
{
    buffer_print(out, "    %5s", "ahead");
    if (result->total.exact.count)
        buffer_print(out, " %8s %9s", "exact", "largest");
    if (result->total.guessed.count)
        buffer_print(out, " %8s %10s %9s", "inexact", "mean error", "largest");
    if (result->total.boxes)
        buffer_print(out, " %9s %*s %*s", "uncovered", box_width(result), "mean box",
                     box_width(result), "largest box");
    buffer_add_char(out, '\n');
}

static void print_distance(struct buffer *out, int width, double distance, uint64_t count)
{
    if (count)
        buffer_print(out, " %*.3g", width, distance);
    else
        buffer_print(out, " %*s", width, "-");
}

static void print_horizon(struct buffer *out, const struct forecast_result *result, size_t ahead)
{
    const struct tally *tally = &result->horizons[ahead];
    const struct errors *guessed = &tally->guessed;
    buffer_print(out, "    %5zu", ahead);
    if (result->total.exact.count) {
        buffer_print(out, " %8" PRIu64, tally->exact.count);
        print_distance(out, 9, tally->exact.largest, tally->exact.count);
    }
    if (result->total.guessed.count) {
        buffer_print(out, " %8" PRIu64, guessed->count);
        print_distance(out, 10, mean(guessed->sum, guessed->count), guessed->count);
        print_distance(out, 9, guessed->largest, guessed->count);
    }
    if (tally->boxes) {
        buffer_print(out, " %9" PRIu64, tally->uncovered);
        print_box(out, box_width(result) + 1, result, tally->box_sizes, tally->boxes);
        print_box(out, box_width(result) + 1, result, tally->largest_box, 1);
    }
    if (tally->exact.worst_row)
        print_plain(out, "  worst: %s in frame %" PRIu64, tally->exact.worst_row,
                    tally->exact.worst_frame);
    buffer_add_char(out, '\n');
}

/* The most compared of the next `count` horizons that have been compared at all. */
static size_t busiest_horizon(const struct forecast_result *result, size_t ahead, size_t count)
{
    size_t busiest = ahead;
    for (; ahead < result->horizon_count && count > 0; ahead++) {
        count -= result->horizons[ahead].compared > 0;
        if (result->horizons[ahead].compared > result->horizons[busiest].compared)
            busiest = ahead;
    }
    return busiest;
}

static void print_horizons(struct buffer *out, const struct forecast_result *result, bool every)
{
    size_t present = 0;
    for (size_t ahead = 0; ahead < result->horizon_count; ahead++)
        present += result->horizons[ahead].compared > 0;
    if (present == 0)
        return;

    print_headings(out, result);
    size_t stride = every ? 1 : (present + BRIEF_HORIZONS - 1) / BRIEF_HORIZONS;
    size_t place = 0;
    size_t sample = 0;
    bool missed = false;
    for (size_t ahead = 0; ahead < result->horizon_count; ahead++) {
        const struct tally *tally = &result->horizons[ahead];
        if (tally->compared == 0)
            continue;
        if (place++ % stride == 0)
            sample = busiest_horizon(result, ahead, stride);
        if (ahead == sample || place == present || (has_miss(tally) && !missed))
            print_horizon(out, result, ahead);
        missed |= has_miss(tally);
    }
    if (stride > 1)
        buffer_print(out, "    (--horizons shows all %zu)\n", present);
}

static void print_forecast(struct buffer *out, const struct forecast_result *result, bool every)
{
    const struct tally *total = &result->total;
    const char *space = result->unit ? " " : "";
    const char *unit = result->unit ? result->unit : "";

    buffer_print(
        out, "  %s, of %s: %" PRIu64 " compared, %" PRIu64 " without a subject, %" PRIu64 " void\n",
        result->channel, result->subject, total->compared, total->unmatched, total->voided);
    if (total->exact.count) {
        print_plain(out,
                    "    %" PRIu64 " exact positions: %" PRIu64 " missed, largest error %.3g%s%s",
                    total->exact.count, total->misplaced, total->exact.largest, space, unit);
        buffer_add_char(out, '\n');
    }
    if (total->guessed.count) {
        const struct errors *guessed = &total->guessed;
        print_plain(out, "    %" PRIu64 " inexact positions: mean error %.3g%s%s, largest %.3g%s%s",
                    guessed->count, mean(guessed->sum, guessed->count), space, unit,
                    guessed->largest, space, unit);
        if (guessed->worst_row)
            print_plain(out, " (%s in frame %" PRIu64 ")", guessed->worst_row,
                        guessed->worst_frame);
        buffer_add_char(out, '\n');
    }
    if (total->boxes) {
        buffer_print(out, "    %" PRIu64 " boxes: %" PRIu64 " uncovered, mean size ", total->boxes,
                     total->uncovered);
        print_box(out, 0, result, total->box_sizes, total->boxes);
        print_plain(out, "%s%s, largest ", space, unit);
        print_box(out, 0, result, total->largest_box, 1);
        print_plain(out, "%s%s", space, unit);
        buffer_add_char(out, '\n');
    }
    print_horizons(out, result, every);
}

void audit_report(struct buffer *out, struct report_style style, const struct outcome *outcome,
                  const struct audit *audit, bool every_horizon)
{
    report_headline(out, style, outcome);
    buffer_add_char(out, '\n');
    if (outcome->first.has_values) {
        style.expected = "forecast";
        style.actual = "actual";
        buffer_add_text(out, "  first  ");
        report_difference(out, style, &outcome->first);
        buffer_add_char(out, '\n');
        print_plain(out, "         %s", outcome->first.message);
        buffer_add_char(out, '\n');
    }

    /* The miss has been told; a replay's fault and notes remain. */
    struct outcome rest = *outcome;
    rest.first = (struct difference){0};
    report_details(out, style, &rest);
    for (size_t i = 0; i < audit->count; i++)
        print_forecast(out, &audit->forecasts[i], every_horizon);
}

/* As members of the open object. */
static void write_errors(struct json_writer *json, const struct errors *errors)
{
    write_double(json, "mean_error", mean(errors->sum, errors->count));
    write_double(json, "max_error", errors->largest);
    if (!errors->worst_row) {
        write_text(json, "worst", NULL);
        return;
    }
    write_object(json, "worst");
    write_natural(json, "frame", errors->worst_frame);
    write_text(json, "row", errors->worst_row);
    write_end(json);
}

static void write_tally(struct json_writer *json, const struct forecast_result *result,
                        const struct tally *tally)
{
    write_natural(json, "compared", tally->compared);
    write_natural(json, "exact", tally->exact.count);
    write_natural(json, "misplaced", tally->misplaced);
    write_errors(json, &tally->exact);

    write_object(json, "inexact");
    write_natural(json, "count", tally->guessed.count);
    write_errors(json, &tally->guessed);
    write_end(json);

    write_natural(json, "boxes", tally->boxes);
    write_natural(json, "uncovered", tally->uncovered);
    write_array(json, "mean_box");
    for (uint32_t axis = 0; axis < result->box_axes; axis++)
        write_double(json, NULL, mean(tally->box_sizes[axis], tally->boxes));
    write_end(json);
    write_array(json, "largest_box");
    for (uint32_t axis = 0; axis < result->box_axes; axis++)
        write_double(json, NULL, tally->largest_box[axis]);
    write_end(json);

    write_natural(json, "unmatched", tally->unmatched);
    write_natural(json, "void", tally->voided);
    write_natural(json, "beyond_end", tally->beyond_end);
}

static void write_forecast(struct json_writer *json, const char *path,
                           const struct forecast_result *result)
{
    write_object(json, NULL);
    write_text(json, "path", path);
    write_text(json, "channel", result->channel);
    write_text(json, "subject", result->subject);
    write_tally(json, result, &result->total);
    write_difference(json, "first", &result->first_miss);

    write_array(json, "horizons");
    for (size_t ahead = 0; ahead < result->horizon_count; ahead++) {
        if (rows_in(&result->horizons[ahead]) == 0)
            continue;
        write_object(json, NULL);
        write_natural(json, "ahead", ahead);
        write_tally(json, result, &result->horizons[ahead]);
        write_end(json);
    }
    write_end(json);
    write_end(json);
}

void audit_write(struct json_writer *json, const struct results *results,
                 const struct audit *audits)
{
    write_results(json, results);
    write_array(json, "forecasts");
    for (size_t i = 0; i < results->count; i++) {
        for (size_t j = 0; j < audits[i].count; j++)
            write_forecast(json, results->outcomes[i].path, &audits[i].forecasts[j]);
    }
    write_end(json);
}
