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

void results_judge_expectations(struct results *results)
{
    struct expectation *rules = NULL; /* each once. They borrow their texts */
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++) {
        for (size_t j = 0; j < results->outcomes[i].expectation_count; j++) {
            const struct expectation *own = &results->outcomes[i].expectations[j];
            size_t place = 0;
            while (place < count && (strcmp(rules[place].rule, own->rule) != 0 ||
                                     strcmp(rules[place].sql, own->sql) != 0))
                place++;
            if (place == count)
                *APPEND(rules, count) = *own;
            rules[place].held |= own->held;
        }
    }

    for (size_t i = 0; i < count; i++) {
        if (!rules[i].held)
            texts_add(&results->unmet, "%s", rules[i].rule);
    }
    free(rules);
}

enum verdict results_verdict(const struct results *results)
{
    enum verdict verdict = results->message ? VERDICT_ERROR : VERDICT_MATCH;
    if (results->unmet.count > 0)
        verdict = verdict_worst(verdict, VERDICT_VIOLATED);
    for (size_t i = 0; i < results->count; i++)
        verdict = verdict_worst(verdict, outcome_verdict(&results->outcomes[i]));
    return verdict;
}

const char *results_trouble(const struct results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct outcome *outcome = &results->outcomes[i];
        if (outcome->verdict > VERDICT_INCOMPATIBLE && !outcome->no_module && !outcome->bad_rule)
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
    texts_free(&results->unmet);
    *results = (struct results){0};
}
