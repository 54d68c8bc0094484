#include "judge.h"

#include <stdio.h>

#include "replay/git.h"
#include "replay/suite/unused_options.h"
#include "working_tree.h"

static bool refuse_end(struct judge *judge, size_t commit, const char *complaint,
                       struct error *error)
{
    if (!judge->tested[commit].build_number && !judge_again(judge, commit, error))
        return false;

    bool is_good_end = commit == judge->commits.good;
    const char *remark = judge->tested[commit].remark;
    char name[SHORT_COMMIT + 1];
    snprintf(name, sizeof name, "%s", judge->commits.items[commit].name);
    return fail(error, "the %s end (%s) %s: %s", is_good_end ? "good" : "bad",
                !is_good_end && judge->has_uncommitted ? "the working tree" : name, complaint,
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

/* One stale build puts all the earlier ones in doubt. */
static bool search_again(struct judge *judge, struct error *error)
{
    judge->request->tell("an earlier build has gone stale, so the search begins again with none");
    builder_forget(&judge->builder);
    bisection_free(judge->bisection);
    for (size_t i = 0; i < judge->commits.count; i++)
        tested_free(&judge->tested[i]);
    return search(judge, error);
}

static void forget_commits(struct judge *judge)
{
    for (size_t i = 0; judge->tested && i < judge->commits.count; i++)
        tested_free(&judge->tested[i]);
    free(judge->tested);
    judge->tested = NULL;
    commits_free(&judge->commits);
}

static bool search_range(struct judge *judge, struct error *error)
{
    judge->tested = allocate(judge->commits.count, sizeof *judge->tested);
    return search(judge, error) || (judge->is_stale && search_again(judge, error));
}

/* Takes the new good end, unless that leaves no range. */
static bool move_good_end(struct judge *judge, struct error *error)
{
    char *good = judge->new_good;
    char *bad = copy_text(judge->commits.items[judge->commits.count - 1].name);
    judge->new_good = NULL;

    bool moved = good && strcmp(good, bad) != 0;
    if (moved) {
        char *line = format_text("%.*s is as the commit before it but for rounding, so the search "
                                 "goes on from there",
                                 SHORT_COMMIT, good);
        judge->request->tell(line);
        free(line);
        forget_commits(judge);
        moved = commits_read(&judge->commits, good, bad, error);
    }
    free(bad);
    free(good);
    return moved;
}

static bool read_range(struct judge *judge, struct error *error)
{
    const struct bisect_request *request = judge->request;
    char *uncommitted = NULL;
    if (!request->bad && !commit_working_tree(&judge->builder, request->tell, &uncommitted, error))
        return false;

    judge->has_uncommitted = uncommitted != NULL;
    const char *bad = request->bad ? request->bad : uncommitted ? uncommitted : "HEAD";
    bool good = commits_read(&judge->commits, request->good, bad, error);
    if (!good && !request->bad && !uncommitted)
        error_append(error, " (without --bad, the bad end is the working tree, which is as HEAD)");
    free(uncommitted);

    for (size_t i = 0; good && request->all && i < judge->commits.count; i++)
        good = !judge->commits.items[i].in_range || check_history(&judge->commits, i, error);
    return good;
}

static void judge_free(struct judge *judge)
{
    forget_commits(judge);
    free(judge->trace_digests);
    builder_close(&judge->builder);
}

bool bisect(struct suite *suite, const struct bisect_request *request, struct bisection *bisection,
            struct error *error)
{
    struct judge judge = {.suite = suite, .request = request, .bisection = bisection};
    *bisection = (struct bisection){0};

    bool good = check_request(&judge, error) &&
                builder_open(&judge.builder, &request->recipe, suite->stop, request->tell, error) &&
                read_range(&judge, error);
    while (good && !search_range(&judge, error))
        good = move_good_end(&judge, error);

    if (!good)
        bisection_free(bisection);
    bisection->builds = judge.builder.builds;
    judge_free(&judge);
    return good;
}

void bisection_free(struct bisection *bisection)
{
    for (size_t i = 0; i < bisection->count; i++) {
        struct culprit *culprit = &bisection->culprits[i];
        texts_free(&culprit->candidates);
        texts_free(&culprit->subjects);
        outcome_free(&culprit->outcome);
        origins_free(&culprit->origins);
        for (size_t j = 0; j < culprit->hunk_count; j++)
            hunk_text_free(&culprit->hunks[j]);
        free(culprit->hunks);
    }
    free(bisection->culprits);
    *bisection = (struct bisection){0};
}
