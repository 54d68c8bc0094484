/* What bless did, as text and as JSON. */
#include "bless.h"

#include "replay/report/summary.h"
#include "text/escape.h"

const char *blessing_name(enum blessing_action action, bool dry_run)
{
    static const char *const names[] = {
        [BLESSING_REFUSED] = "refused",
        [BLESSING_UNCHANGED] = "unchanged",
        [BLESSING_REWRITTEN] = "blessed",
    };
    return dry_run && action == BLESSING_REWRITTEN ? "would be blessed" : names[action];
}

enum verdict blessings_verdict(const struct results *results, const struct blessing *blessings)
{
    enum verdict verdict = results->message ? VERDICT_ERROR : VERDICT_MATCH;
    for (size_t i = 0; i < results->count; i++) {
        if (blessings[i].action == BLESSING_REFUSED)
            verdict = verdict_worst(verdict, outcome_verdict(&results->outcomes[i]));
    }
    return verdict;
}

static void report_blessing(struct buffer *out, struct report_style style,
                            const struct outcome *outcome, const char *action)
{
    report_headline(out, style, outcome);
    buffer_add_text(out, "; ");
    report_word(out, style, TONE_STRONG, action);
    buffer_add_char(out, '\n');
    report_details(out, style, outcome);
}

/* The groups of those that were rewritten: one change tends to move many traces in one field. */
static void report_causes(struct buffer *out, struct report_style style,
                          const struct results *results, const struct blessing *blessings)
{
    struct results rewritten = {0}; /* it borrows its outcomes */
    for (size_t i = 0; i < results->count; i++) {
        if (blessings[i].action == BLESSING_REWRITTEN)
            *APPEND(rewritten.outcomes, rewritten.count) = results->outcomes[i];
    }
    if (results_are_resynced(&rewritten))
        report_resync_summary(out, style, &rewritten);
    else
        report_groups(out, style, &rewritten);
    free(rewritten.outcomes);
}

void report_blessing_counts(struct buffer *out, const struct results *results,
                            const struct blessing *blessings, bool dry_run)
{
    const char *separator = ": ";
    buffer_print(out, "%zu trace%s", results->count, results->count == 1 ? "" : "s");
    for (int action = BLESSING_REWRITTEN; action >= BLESSING_REFUSED; action--) {
        size_t count = 0;
        for (size_t i = 0; i < results->count; i++)
            count += (int)blessings[i].action == action;
        if (count == 0)
            continue;
        buffer_print(out, "%s%zu %s", separator, count, blessing_name(action, dry_run));
        separator = ", ";
    }
}

static void report_refusal(struct buffer *out, struct report_style style,
                           const struct outcome *outcome)
{
    report_word(out, style, TONE_BAD, blessing_name(BLESSING_REFUSED, false));
    buffer_add_text(out, "  ");
    report_one_line(out, style, outcome);
    buffer_add_char(out, '\n');
}

void report_blessings(struct buffer *out, struct report_style style, const struct results *results,
                      const struct blessing *blessings, bool dry_run)
{
    size_t misfits = 0;
    for (size_t i = 0; i < results->count; i++) {
        report_blessing(out, style, &results->outcomes[i],
                        blessing_name(blessings[i].action, dry_run));
        misfits += blessings[i].inputs_misfit;
    }
    report_notes(out, "", &results->notes);
    if (results->count == 0)
        return;

    buffer_add_char(out, '\n');
    report_blessing_counts(out, results, blessings, dry_run);
    buffer_add_char(out, '\n');
    report_causes(out, style, results, blessings);
    if (misfits > 0)
        buffer_print(out, "In %zu, the old inputs no longer fit the pilot; see --repilot.\n",
                     misfits);
    for (size_t i = 0; i < results->count; i++) {
        if (blessings[i].action == BLESSING_REFUSED)
            report_refusal(out, style, &results->outcomes[i]);
    }
}

void write_blessings(struct json_writer *json, const struct results *results,
                     const struct blessing *blessings, bool dry_run)
{
    write_text(json, "verdict", verdict_name(blessings_verdict(results, blessings)));
    if (results->message)
        write_text(json, "message", results->message);
    write_texts(json, "notes", &results->notes);

    write_array(json, "traces");
    for (size_t i = 0; i < results->count; i++) {
        write_object(json, NULL);
        write_outcome(json, &results->outcomes[i]);
        write_text(json, "action", blessing_name(blessings[i].action, false));
        write_end(json);
    }
    write_end(json);
    write_bool(json, "dry_run", dry_run);
}
