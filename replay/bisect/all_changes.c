/* Compares every commit with the one before it. No search can skip any, since a change and its
 * revert look like no change from either side. */
#include "judge.h"

struct survey {
    struct judge *judge;
    uint64_t *blamed;
};

/* A merge must behave as a parent does, unless it brings in a change that this parent lacks. One
 * that lacks the good commit may lack changes from before the range. */
static bool should_behave_alike(const struct survey *survey, size_t before, size_t after)
{
    const struct commits *commits = &survey->judge->commits;
    if (descends_from(commits, after, commits->good) !=
        descends_from(commits, before, commits->good))
        return false;

    for (size_t word = 0; word < commits->set_words; word++) {
        if (survey->blamed[word] & ancestry_of(commits, after)[word] &
            ~ancestry_of(commits, before)[word])
            return false;
    }
    return true;
}

static bool compare_pair(struct survey *survey, size_t before, size_t after,
                         const uint64_t *suspects, struct error *error)
{
    struct results results;
    bool good = compare_commits(survey->judge, before, after, &results, error);
    if (good && results_verdict(&results) != VERDICT_MATCH) {
        struct accusation accusation = {before, before, after, suspects, &results};
        good = blame(survey->judge, &accusation, error);
        set_add(survey->blamed, after);
    }
    results_free(&results);
    return good;
}

static bool examine(struct survey *survey, size_t commit, struct error *error)
{
    struct judge *judge = survey->judge;
    if (!judge_commit(judge, commit, error))
        return false;
    if (!is_usable(judge, commit))
        return true;

    uint64_t *predecessors = commit_set(&judge->commits);
    uint64_t *suspects = commit_set(&judge->commits);
    bool good = find_predecessors(judge, commit, predecessors, suspects, error);

    /* Once it is blamed, it has a change that every other parent lacks. */
    for (size_t i = 0; good && i < commit; i++) {
        if (set_has(predecessors, i) && should_behave_alike(survey, i, commit))
            good = compare_pair(survey, i, commit, suspects, error);
    }
    free(suspects);
    free(predecessors);
    return good;
}

bool find_all_changes(struct judge *judge, struct error *error)
{
    struct survey survey = {judge, commit_set(&judge->commits)};
    bool good = true;
    for (size_t i = 0; good && i < judge->commits.count; i++) {
        if (judge->commits.items[i].in_range)
            good = examine(&survey, i, error);
    }
    free(survey.blamed);
    return good;
}
