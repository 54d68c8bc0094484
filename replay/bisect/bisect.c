#include "judge.h"

#include "replay/git.h"
#include "replay/suite/unused_options.h"

static bool refuse_end(const struct judge *judge, size_t commit, const char *complaint,
                       struct error *error)
{
    const char *remark = judge->tested[commit].remark;
    return fail(error, "the %s end (%.*s) %s: %s", commit == judge->commits.good ? "good" : "bad",
                SHORT_COMMIT, judge->commits.items[commit].name, complaint,
                remark ? remark : "every trace matches there");
}

/* A game that does not repeat itself is bad at any commit, and that is then the thing to say. */
static bool judge_end(struct judge *judge, size_t commit, struct error *error)
{
    const struct tested *tested = &judge->tested[commit];
    if (!judge_commit(judge, commit, error))
        return false;
    if (tested->standing == STANDING_UNUSABLE)
        return refuse_end(judge, commit, "cannot be tested", error);
    return tested->standing == STANDING_GOOD ||
           check_repeatable(judge, commit, &tested->results, true, error);
}

static bool search(struct judge *judge, struct error *error)
{
    size_t good = judge->commits.good;
    size_t bad = judge->commits.count - 1;
    if (!judge_end(judge, good, error))
        return false;
    if (judge->tested[good].standing != STANDING_GOOD)
        return refuse_end(judge, good, "is not good", error);
    if (!judge_end(judge, bad, error) || !suite_check_usage(judge->suite, NULL, false, error))
        return false;

    /* Changes that were taken back leave the bad end good, and --all lists them too. */
    bool searched = judge->request->all ? find_all_changes(judge, error)
                                        : judge->tested[bad].standing == STANDING_GOOD ||
                                              find_first_change(judge, error);
    if (!searched || judge->bisection->count > 0)
        return searched;
    if (judge->tested[bad].standing == STANDING_GOOD)
        return refuse_end(judge, bad, "is not bad", error);

    /* No one step was more than a tolerance allows, or two branches only differ together. */
    return find_first_change(judge, error);
}

static void judge_free(struct judge *judge)
{
    for (size_t i = 0; judge->tested && i < judge->commits.count; i++) {
        free(judge->tested[i].remark);
        modules_free(&judge->tested[i].modules);
        results_free(&judge->tested[i].results);
    }
    free(judge->tested);
    commits_free(&judge->commits);
    builder_close(&judge->builder);
}

bool bisect(struct suite *suite, const struct bisect_request *request, struct bisection *bisection,
            struct error *error)
{
    struct judge judge = {.suite = suite, .request = request, .bisection = bisection};
    *bisection = (struct bisection){0};

    bool good = builder_open(&judge.builder, &request->recipe, suite->stop, error) &&
                commits_read(&judge.commits, request->good, request->bad, error);
    if (good) {
        judge.tested = allocate(judge.commits.count, sizeof *judge.tested);
        good = search(&judge, error);
    }

    if (!good)
        bisection_free(bisection);
    bisection->builds = judge.builder.builds;
    judge_free(&judge);
    return good;
}

void bisection_free(struct bisection *bisection)
{
    for (size_t i = 0; i < bisection->count; i++) {
        texts_free(&bisection->culprits[i].candidates);
        texts_free(&bisection->culprits[i].subjects);
        outcome_free(&bisection->culprits[i].outcome);
    }
    free(bisection->culprits);
    *bisection = (struct bisection){0};
}
