#include "history.h"

#include <inttypes.h>
#include <time.h>

#include "replay/git.h"
#include "text/escape.h"

#define SHORT_BUILD 8

struct time_text {
    char text[sizeof "2000-01-01T00:00:00Z"];
};

static struct time_text time_text(double seconds, bool for_people)
{
    struct time_text result = {"unknown"};
    time_t whole = seconds > 0 && seconds < (double)INT64_MAX / 2 ? (time_t)seconds : 0;
    struct tm parts;
    if (for_people && localtime_r(&whole, &parts))
        strftime(result.text, sizeof result.text, "%F %T", &parts);
    else if (gmtime_r(&whole, &parts))
        strftime(result.text, sizeof result.text, "%FT%TZ", &parts);
    return result;
}

/* The first period after the last match. It is the count if the trace matches now. */
static size_t start_of_failing(const struct trace_history *trace)
{
    size_t start = trace->count;
    while (start > 0 && trace->periods[start - 1].outcome.verdict != VERDICT_MATCH)
        start--;
    return start;
}

static void report_moment(struct buffer *out, const struct moment *moment)
{
    buffer_add_text(out, time_text(moment->time, true).text);
    if (moment->revision)
        print_plain(out, ", commit %.*s", SHORT_COMMIT, moment->revision);
    if (moment->build)
        print_plain(out, ", build %.*s", SHORT_BUILD, moment->build);
}

static void report_verdict(struct buffer *out, struct report_style style,
                           const struct outcome *outcome)
{
    report_word(out, style, verdict_tone(outcome->verdict), verdict_name(outcome->verdict));
    if (outcome->first.found) {
        report_frames(out, &outcome->first);
        buffer_add_text(out, ": ");
        report_difference(out, style_for(style, outcome), &outcome->first);
    } else if (outcome->message) {
        print_plain(out, ": %s", outcome->message);
    }
    buffer_add_char(out, '\n');
}

static void report_periods(struct buffer *out, struct report_style style,
                           const struct trace_history *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        const struct period *period = &trace->periods[i];
        buffer_add_text(out, "  from ");
        report_moment(out, &period->first);
        buffer_print(out, ", in %" PRIu64 " run%s: ", period->runs, period->runs == 1 ? "" : "s");
        report_verdict(out, style, &period->outcome);
    }
}

static void report_trace(struct buffer *out, struct report_style style,
                         const struct trace_history *trace, bool in_full)
{
    size_t start = start_of_failing(trace);
    bool failing = start < trace->count;
    const struct period *latest = &trace->periods[trace->count - 1];
    print_plain(out, "%s: ", trace->path);
    report_word(out, style, failing ? TONE_BAD : TONE_GOOD, failing ? "failing" : "matching");
    buffer_add_text(out, " since ");
    report_moment(out, failing ? &trace->periods[start].first : &latest->first);
    buffer_add_char(out, '\n');

    if (failing) {
        buffer_add_text(out, "  last match  ");
        if (start > 0)
            report_moment(out, &trace->periods[start - 1].last);
        buffer_add_text(out, start > 0 ? "\n" : "none\n");
        buffer_add_text(out, "  now         ");
        report_verdict(out, style, &latest->outcome);
    }
    if (in_full)
        report_periods(out, style, trace);
}

void history_report(struct buffer *out, struct report_style style, const struct history *history,
                    bool in_full)
{
    for (size_t i = 0; i < history->count; i++)
        report_trace(out, style, &history->traces[i], in_full);
}

static void write_moment(struct json_writer *json, const char *key, const struct moment *moment)
{
    if (!moment) {
        write_text(json, key, NULL);
        return;
    }

    write_object(json, key);
    write_text(json, "time", time_text(moment->time, false).text);
    write_text(json, "commit", moment->revision);
    write_text(json, "build", moment->build);
    write_end(json);
}

static void write_finding(struct json_writer *json, const struct outcome *outcome)
{
    write_text(json, "verdict", verdict_name(outcome->verdict));
    write_difference(json, "first", &outcome->first);
    if (outcome->message)
        write_text(json, "message", outcome->message);
}

static void write_trace(struct json_writer *json, const struct trace_history *trace)
{
    size_t start = start_of_failing(trace);
    write_object(json, NULL);
    write_text(json, "path", trace->path);
    write_finding(json, &trace->periods[trace->count - 1].outcome);
    write_moment(json, "failing_since", start < trace->count ? &trace->periods[start].first : NULL);
    write_moment(json, "last_match", start > 0 ? &trace->periods[start - 1].last : NULL);

    write_array(json, "periods");
    for (const struct period *period = trace->periods; period < trace->periods + trace->count;
         period++) {
        write_object(json, NULL);
        write_finding(json, &period->outcome);
        write_natural(json, "runs", period->runs);
        write_moment(json, "from", &period->first);
        write_moment(json, "to", &period->last);
        write_end(json);
    }
    write_end(json);
    write_end(json);
}

void history_write(struct json_writer *json, const struct history *history)
{
    write_array(json, "traces");
    for (size_t i = 0; i < history->count; i++)
        write_trace(json, &history->traces[i]);
    write_end(json);
}
