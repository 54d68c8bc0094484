/* The binary search, over a graph of commits. The suspects are the ancestors of the earliest bad
 * commit that are not ancestors of a good one. */
#include "judge.h"

#define NONE SIZE_MAX

struct search {
    struct judge *judge;
    uint64_t *suspects;

    /* The earliest commit known to have the change, one that lacks it, and what tells them apart.
     */
    size_t after;
    size_t before;
    struct results evidence;
};

static size_t count_among(const struct search *search, const uint64_t *set)
{
    size_t count = 0;
    for (size_t word = 0; word < search->judge->commits.set_words; word++)
        count += (size_t)__builtin_popcountll(search->suspects[word] & set[word]);
    return count;
}

/* Commits that do not build tend to come in runs, so one far from those is the better bet. */
static double chance_of_building(const struct judge *judge, size_t commit)
{
    enum {
        FAR = 64
    };
    for (size_t distance = 1; distance < FAR; distance++) {
        bool earlier =
            commit >= distance && judge->tested[commit - distance].standing == STANDING_UNUSABLE;
        bool later = commit + distance < judge->commits.count &&
                     judge->tested[commit + distance].standing == STANDING_UNUSABLE;
        if (earlier || later)
            return (double)distance / (double)(distance + 1);
    }
    return (double)FAR / (FAR + 1);
}

/* The commit that is expected to clear the most suspects, or NONE. */
static size_t choose(const struct search *search)
{
    const struct judge *judge = search->judge;
    size_t total = count_among(search, search->suspects);
    size_t best = NONE;
    double best_worth = 0;
    for (size_t commit = 0; commit < search->after; commit++) {
        if (!set_has(search->suspects, commit) || judge->tested[commit].standing)
            continue;

        size_t below = count_among(search, ancestry_of(&judge->commits, commit));
        double worth = (double)below * (double)(total - below) * chance_of_building(judge, commit);
        if (worth > best_worth) {
            best = commit;
            best_worth = worth;
        }
    }
    return best;
}

static void narrow(struct search *search, size_t commit, bool has_change)
{
    const uint64_t *ancestry = ancestry_of(&search->judge->commits, commit);
    for (size_t word = 0; word < search->judge->commits.set_words; word++)
        search->suspects[word] &= has_change ? ancestry[word] : ~ancestry[word];
}

/* Where a commit's branch left the history of the good one, or NONE if they share none. */
static size_t fork_of(const struct commits *commits, size_t commit)
{
    if (descends_from(commits, commit, commits->good))
        return commits->good;
    for (size_t i = commit; i-- > 0;) {
        if (!commits->items[i].in_range && descends_from(commits, commit, i))
            return i;
    }
    return NONE;
}

/* A branch that began before the good commit may be older than what the traces recorded, and so be
 * bad from its start. There, what counts is whether a commit differs from that start. */
static bool weigh_bad(struct search *search, size_t commit, struct error *error)
{
    struct judge *judge = search->judge;
    size_t fork = fork_of(&judge->commits, commit);
    if (fork != NONE && !judge_commit(judge, fork, error))
        return false;

    struct results results = {0};
    bool from_fork = fork != NONE && judge->tested[fork].standing == STANDING_BAD;
    bool good = !from_fork || compare_commits(judge, fork, commit, &results, error);
    bool has_change = !from_fork || results_verdict(&results) != VERDICT_MATCH;
    narrow(search, commit, has_change);

    if (has_change) {
        results_free(&search->evidence);
        search->evidence = results;
        search->after = commit;
        search->before = from_fork ? fork : judge->commits.good;
    } else {
        results_free(&results);
    }
    return good;
}

static bool narrow_down(struct search *search, struct error *error)
{
    struct judge *judge = search->judge;
    if (!weigh_bad(search, judge->commits.count - 1, error))
        return false;
    if (search->after == NONE)
        return fail(error,
                    "%.200s changed nothing since it branched off, but lacks a change that "
                    "%.200s has; give a good commit that it descends from",
                    judge->request->bad, judge->request->good);

    for (size_t commit; (commit = choose(search)) != NONE;) {
        if (!judge_commit(judge, commit, error))
            return false;

        enum standing standing = judge->tested[commit].standing;
        if (standing == STANDING_GOOD)
            narrow(search, commit, false);
        if (standing == STANDING_BAD && !weigh_bad(search, commit, error))
            return false;
    }
    return true;
}

bool find_first_change(struct judge *judge, struct error *error)
{
    struct search search = {judge, commit_set(&judge->commits), NONE, NONE, {0}};
    for (size_t i = 0; i < judge->commits.count; i++) {
        if (judge->commits.items[i].in_range)
            set_add(search.suspects, i);
    }

    bool good =
        narrow_down(&search, error) &&
        blame(judge, search.before, search.after, search.suspects,
              search.evidence.count ? &search.evidence : &judge->tested[search.after].results,
              error);
    results_free(&search.evidence);
    free(search.suspects);
    return good;
}
