#include "side_effects.h"

#include <inttypes.h>

#include "replay/report/summary.h"

#define MOST_NAMED 6

/* The same rules, but that what was selected is now left out. Returns whether anything was. */
static bool invert_selection(struct rules *inverse, const struct rules *rules)
{
    bool selects = false;
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = rules->items[i];
        struct rule *copy = rules_add(inverse, rule->kind == RULE_ONLY ? RULE_IGNORE : rule->kind,
                                      rule->pattern.text, &(struct error){0});
        copy->tolerance = rule->tolerance;
        copy->new_name = copy_text(rule->new_name);
        selects |= rule->kind == RULE_ONLY;
    }
    return selects;
}

static void compare_outside(const struct job *job, const struct trace *anew,
                            struct outcome *outside)
{
    struct rules inverse = {0};
    if (invert_selection(&inverse, &job->rules)) {
        struct source before = source_of_trace(job->trace, (struct source_options){0});
        struct source after = source_of_trace(anew, (struct source_options){0});
        lockstep_compare(&before, &after,
                         (struct lockstep_options){.rules = &inverse, .doubt_is_difference = true},
                         outside);
        source_close(&before);
        source_close(&after);
    }
    rules_free(&inverse);
}

static void note_outside(const struct outcome *outside, struct texts *notes)
{
    struct buffer list = {0};
    for (size_t i = 0; i < outside->channel_count && i < MOST_NAMED; i++) {
        char *field = general_field(outside->channels[i].first.field);
        buffer_print(&list, "%s%s from frame %" PRIu64, i ? ", " : "", field,
                     outside->channels[i].first.frame);
        free(field);
    }
    if (outside->channel_count > MOST_NAMED)
        buffer_print(&list, ", and %zu more channels", outside->channel_count - MOST_NAMED);
    if (list.size > 0)
        texts_add(notes, "outside --only, these changed: %s", buffer_text(&list));
    buffer_free(&list);
}

static const struct channel_outcome *changed_proposal(const struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->channel_count; i++) {
        if (outcome->channels[i].kind == CHANNEL_PROPOSAL)
            return &outcome->channels[i];
    }
    return NULL;
}

bool note_side_effects(const struct job *job, const struct trace *anew, bool repiloted,
                       struct outcome *outcome)
{
    struct outcome outside = {0};
    compare_outside(job, anew, &outside);
    note_outside(&outside, &outcome->notes);

    const struct channel_outcome *proposal =
        changed_proposal(outcome) ? changed_proposal(outcome) : changed_proposal(&outside);
    bool misfit = proposal && !repiloted;
    if (misfit)
        texts_add(&outcome->notes,
                  "the old inputs no longer fit: from frame %" PRIu64 " on the pilot would play "
                  "otherwise, so the run may go nowhere; --repilot lets it drive again",
                  proposal->first.frame);
    outcome_free(&outside);
    return misfit;
}
