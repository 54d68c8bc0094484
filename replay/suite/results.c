#include "results.h"

void results_init(struct results *results, size_t count)
{
    *results =
        (struct results){.outcomes = allocate(count, sizeof(struct outcome)), .count = count};
}

void results_fail(struct results *results, const struct error *error)
{
    if (!results->message)
        results->message = copy_text(error->message);
}

enum verdict results_verdict(const struct results *results)
{
    enum verdict verdict = results->message ? VERDICT_ERROR : VERDICT_MATCH;
    for (size_t i = 0; i < results->count; i++)
        verdict = verdict_worst(verdict, outcome_verdict(&results->outcomes[i]));
    return verdict;
}

const char *results_trouble(const struct results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct outcome *outcome = &results->outcomes[i];
        if (outcome->verdict > VERDICT_INCOMPATIBLE && !outcome->no_module)
            return outcome->message;
    }
    return results->message;
}

void results_free(struct results *results)
{
    for (size_t i = 0; i < results->count; i++)
        outcome_free(&results->outcomes[i]);
    free(results->outcomes);
    free(results->message);
    texts_free(&results->notes);
    *results = (struct results){0};
}
