/* Judging by `never` and `sometimes`. The searches know only of traces that differ, so a rule that
 * holds in no trace is put down to each trace that it could have held in. */
#include "judge.h"

static void mark_if_unmet(struct outcome *outcome, const struct texts *unmet)
{
    for (size_t i = 0; i < outcome->expectation_count && outcome->verdict == VERDICT_MATCH; i++) {
        const char *rule = outcome->expectations[i].rule;
        for (size_t j = 0; j < unmet->count && !outcome->first.found; j++) {
            if (strcmp(unmet->items[j], rule) != 0)
                continue;
            outcome->verdict = VERDICT_VIOLATED;
            outcome->first = (struct difference){
                .found = true,
                .frame = outcome->frames,
                .last_frame = outcome->frames,
                .message = format_text("the rule \"%s\" holds in no trace", rule),
            };
            texts_add(&outcome->notes, "%s", outcome->first.message);
        }
    }
}

void judge_traces(const struct judge *judge, const struct verify_options *options,
                  struct results *results)
{
    verify_traces(judge->suite, options, results);
    results_judge_expectations(results);
    for (size_t i = 0; i < results->count; i++)
        mark_if_unmet(&results->outcomes[i], &results->unmet);
    texts_free(&results->unmet);
}

void judge_entry(const struct judge *judge, const struct suite_entry *entry,
                 const struct verify_options *options, struct outcome *outcome)
{
    verify_entry(judge->suite, entry, options, outcome);
    bool needs_others = false;
    for (size_t i = 0; i < outcome->expectation_count; i++)
        needs_others |= !outcome->expectations[i].held && outcome->verdict == VERDICT_MATCH;
    if (!needs_others)
        return;

    struct results results;
    verify_traces(judge->suite, options, &results);
    results_judge_expectations(&results);
    mark_if_unmet(outcome, &results.unmet);
    results_free(&results);
}

void forgive_old_violations(struct results *results, const struct results *earlier)
{
    for (size_t i = 0; i < earlier->count; i++) {
        struct outcome *now = &results->outcomes[i];
        const struct outcome *before = &earlier->outcomes[i];
        if (now->first.found && now->verdict == before->verdict &&
            (now->verdict != VERDICT_VIOLATED ||
             strcmp(now->first.message, before->first.message) == 0)) {
            now->verdict = VERDICT_MATCH;
            difference_free(&now->first);
        }
    }
}
