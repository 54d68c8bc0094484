/* The binary search, over a graph of commits. The suspects are the ancestors of the earliest bad
 * commit that are not ancestors of a good one. */
#include "judge.h"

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

/* The commit that is expected to clear the most suspects, or NO_COMMIT. */
static size_t choose(const struct search *search)
{
    const struct judge *judge = search->judge;
    size_t total = count_among(search, search->suspects);
    size_t best = NO_COMMIT;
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

/* A branch that began before the good commit may be older than what the traces recorded, and so be
 * bad from its start. There, what counts is whether a commit differs from that start. */
static bool weigh_bad(struct search *search, size_t commit, struct error *error)
{
    struct judge *judge = search->judge;
    size_t fork = fork_of(&judge->commits, commit);
    if (fork != NO_COMMIT && !judge_commit(judge, fork, error))
        return false;

    struct results results = {0};
    bool from_fork = fork != NO_COMMIT && judge->tested[fork].standing == STANDING_BAD;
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

static bool narrow_down(struct search *search, size_t bad, struct error *error)
{
    struct judge *judge = search->judge;
    for (size_t i = 0; i < judge->commits.count; i++) {
        if (judge->commits.items[i].in_range)
            set_add(search->suspects, i);
    }

    search->after = NO_COMMIT;
    if (!weigh_bad(search, bad, error))
        return false;
    if (search->after == NO_COMMIT)
        return fail(error,
                    "%.200s changed nothing since it branched off, but lacks a change that "
                    "%.200s has; give a good commit that it descends from",
                    judge->request->bad ? judge->request->bad : "HEAD", judge->request->good);

    for (size_t i = 0; i < bad; i++) {
        if (judge->tested[i].standing == STANDING_GOOD && descends_from(&judge->commits, bad, i))
            narrow(search, i, false);
    }
    for (size_t commit; (commit = choose(search)) != NO_COMMIT;) {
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

/* Of the last usable commits before the culprit, one that has the change too, or else one that
 * stands as `before` does. The search may have cleared the former without testing it, by a
 * descendant that took the change back. */
static bool find_neighbor(struct search *search, size_t *neighbor, bool *has_change,
                          struct error *error)
{
    struct judge *judge = search->judge;
    uint64_t *predecessors = commit_set(&judge->commits);
    bool good = find_predecessors(judge, search->after, predecessors, search->suspects, error);

    *neighbor = search->before;
    *has_change = false;
    for (size_t i = 0; good && i < search->after && !*has_change; i++) {
        if (!set_has(predecessors, i))
            continue;
        bool is_alike = judge->tested[i].standing == judge->tested[search->before].standing;
        *has_change = !is_alike && judge->tested[i].standing == STANDING_BAD &&
                      descends_from(&judge->commits, i, judge->commits.good);
        if (is_alike || *has_change)
            *neighbor = i;
    }
    free(predecessors);
    return good;
}

bool find_first_change(struct judge *judge, struct error *error)
{
    struct search search = {.judge = judge, .suspects = commit_set(&judge->commits)};
    size_t neighbor = judge->commits.count - 1;
    bool good = true;
    for (bool has_change = true; good && has_change;) {
        good = narrow_down(&search, neighbor, error) &&
               find_neighbor(&search, &neighbor, &has_change, error);
    }

    if (good) {
        const struct results *evidence =
            search.evidence.count ? &search.evidence : &judge->tested[search.after].results;
        struct accusation accusation = {search.before, neighbor, search.after, search.suspects,
                                        evidence};
        good = blame(judge, &accusation, error);
    }
    results_free(&search.evidence);
    free(search.suspects);
    return good;
}
