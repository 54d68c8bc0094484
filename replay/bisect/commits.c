#include "commits.h"

#include <search.h>
#include <string.h>

#include "replay/git.h"

/* Finds a commit's place by its name. */
struct lookup {
    struct hsearch_data table;
    struct commits *commits;
};

static size_t place_of(struct lookup *lookup, const char *name)
{
    struct commits *commits = lookup->commits;
    ENTRY *found = NULL;
    if (hsearch_r((ENTRY){.key = (char *)name}, FIND, &found, &lookup->table))
        return (size_t)(uintptr_t)found->data;

    size_t place = commits->count;
    APPEND(commits->items, commits->count)->name = copy_text(name);
    hsearch_r((ENTRY){commits->items[place].name, (void *)(uintptr_t)place}, ENTER, &found,
              &lookup->table);
    return place;
}

struct parentage {
    size_t child;
    size_t parent;
};

struct parentages {
    struct parentage *items;
    size_t count;
};

/* The line has a commit, and then its parents. Those get their places first. */
static void read_line(struct lookup *lookup, char *line, struct parentages *links)
{
    const char *name = strsep(&line, " ");
    size_t first = links->count;
    for (const char *parent; (parent = strsep(&line, " "));) {
        size_t place = place_of(lookup, parent);
        APPEND(links->items, links->count)->parent = place;
    }

    size_t child = place_of(lookup, name);
    lookup->commits->items[child].in_range = true;
    lookup->commits->items[child].is_root = first == links->count;
    for (size_t i = first; i < links->count; i++)
        links->items[i].child = child;
}

/* The links are in the order of their children, so a parent's set is complete when it is used. */
static void trace_ancestry(struct commits *commits, const struct parentages *links)
{
    size_t words = commits->set_words = commits->count / 64 + 1;
    commits->ancestry = allocate(commits->count * words, sizeof *commits->ancestry);
    for (size_t i = 0; i < commits->count; i++) {
        set_add(commits->ancestry + i * words, i);
        if (!commits->items[i].in_range)
            set_add(commits->ancestry + commits->good * words, i);
    }

    for (const struct parentage *link = links->items; link < links->items + links->count; link++) {
        for (size_t word = 0; word < words; word++)
            commits->ancestry[link->child * words + word] |=
                ancestry_of(commits, link->parent)[word];
    }
}

static bool read_list(struct commits *commits, const char *good, char *list, struct error *error)
{
    size_t lines = 1, names = 2;
    for (const char *at = list; *at; at++) {
        lines += *at == '\n';
        names += *at == '\n' || *at == ' ';
    }
    if (lines > MAX_COMMITS)
        return fail(error, "there are %zu commits in the range, and the most is %d", lines,
                    MAX_COMMITS);

    struct lookup lookup = {.commits = commits};
    struct parentages links = {0};
    if (!hcreate_r(2 * names, &lookup.table))
        return fail(error, "out of memory");

    commits->good = place_of(&lookup, good);
    for (char *line; (line = strsep(&list, "\n"));)
        read_line(&lookup, line, &links);
    trace_ancestry(commits, &links);

    hdestroy_r(&lookup.table);
    free(links.items);
    return true;
}

bool commits_read(struct commits *commits, const char *good, const char *bad, struct error *error)
{
    *commits = (struct commits){0};
    char *good_name = git_resolve(good, error);
    char *bad_name = good_name ? git_resolve(bad, error) : NULL;
    char *list = bad_name ? GIT(error, "rev-list", "--date-order", "--reverse", "--parents",
                                bad_name, "--not", good_name, "--")
                          : NULL;

    bool read = false;
    if (list && *list)
        read = read_list(commits, good_name, list, error);
    else if (list && strcmp(good_name, bad_name) == 0)
        error_set(error, VERDICT_ERROR, "%.200s and %.200s are the same commit", good, bad);
    else if (list)
        error_set(error, VERDICT_ERROR, "%.200s comes before %.200s; are --good and --bad swapped?",
                  bad, good);

    free(list);
    free(bad_name);
    free(good_name);
    return read;
}

void commits_free(struct commits *commits)
{
    for (size_t i = 0; i < commits->count; i++)
        free(commits->items[i].name);
    free(commits->items);
    free(commits->ancestry);
    *commits = (struct commits){0};
}

size_t fork_of(const struct commits *commits, size_t commit)
{
    if (descends_from(commits, commit, commits->good))
        return commits->good;
    for (size_t i = commit; i-- > 0;) {
        if (!commits->items[i].in_range && descends_from(commits, commit, i))
            return i;
    }
    return NO_COMMIT;
}

static bool is_shallow(void)
{
    struct error ignored;
    char *answer = GIT(&ignored, "rev-parse", "--is-shallow-repository");
    bool shallow = answer && strcmp(answer, "true") == 0;
    free(answer);
    return shallow;
}

/* Even a true root may be an ancestor of the good commit that the clone does not show as one. */
bool check_history(const struct commits *commits, size_t commit, struct error *error)
{
    if (!commits->items[commit].is_root || !is_shallow())
        return true;
    return fail(error,
                "this clone is shallow and lacks the history before %.*s, so no commit is blamed; "
                "get the rest with: git fetch --unshallow",
                SHORT_COMMIT, commits->items[commit].name);
}

uint64_t *commit_set(const struct commits *commits)
{
    return allocate(commits->set_words, sizeof(uint64_t));
}
