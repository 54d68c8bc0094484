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

static void print_box(struct buffer *out, const struct forecast_result *result,
                      const struct tally *tally)
{
    for (uint32_t axis = 0; tally->boxes && axis < result->box_axes; axis++)
        buffer_print(out, "%s%.3g", axis ? " x " : "", mean(tally->box_sizes[axis], tally->boxes));
}

/* The errors of what was promised if there is any, and else of the guesses. */
static const struct errors *errors_to_show(const struct tally *tally)
{
    return tally->exact.count ? &tally->exact : &tally->guessed;
}

static void print_horizon(struct buffer *out, const struct forecast_result *result, size_t ahead)
{
    const struct tally *tally = &result->horizons[ahead];
    const struct errors *errors = errors_to_show(tally);
    buffer_print(out, "    %5zu  %9" PRIu64 "  %9" PRIu64 "  %10.3g  %10.3g  %9" PRIu64 "  ", ahead,
                 tally->compared, tally->exact.count, mean(errors->sum, errors->count),
                 errors->largest, tally->uncovered);
    print_box(out, result, tally);
    if (errors->worst_row)
        print_plain(out, "%sworst%s: %s in frame %" PRIu64, tally->boxes ? "; " : "",
                    tally->exact.count ? "" : " guess", errors->worst_row, errors->worst_frame);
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

    buffer_print(out, "    %5s  %9s  %9s  %10s  %10s  %9s  %s\n", "ahead", "compared", "exact",
                 "mean error", "largest", "uncovered", "mean box");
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
    if (total->boxes) {
        buffer_print(out, "    %" PRIu64 " boxes: %" PRIu64 " uncovered, mean size ", total->boxes,
                     total->uncovered);
        print_box(out, result, total);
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
    if (outcome->first.found) {
        style.expected = "forecast";
        style.actual = "actual";
        buffer_add_text(out, "  first  ");
        report_difference(out, style, &outcome->first);
        buffer_add_char(out, '\n');
        print_plain(out, "         %s", outcome->first.message);
        buffer_add_char(out, '\n');
    }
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
