#include "git.h"

#include <unistd.h>

#include "files/folders.h"
#include "os/subprocess.h"

/* So that our commits are the same each time, and need no identity of the user's. */
#define FIXED_IDENTITY                                                                  \
    "GIT_AUTHOR_NAME=retick", "GIT_AUTHOR_EMAIL=", "GIT_AUTHOR_DATE=@1000000000 +0000", \
        "GIT_COMMITTER_NAME=retick",                                                    \
        "GIT_COMMITTER_EMAIL=", "GIT_COMMITTER_DATE=@1000000000 +0000"

char *git_run(struct git_call call, const char *const *words, struct error *error)
{
    static const char *const opening[] = {"git", "-c", "core.hooksPath=/dev/null"};
    size_t count = 0;
    while (words[count])
        count++;

    const char **all = allocate(COUNT_OF(opening) + count + 1, sizeof *all);
    memcpy(all, opening, sizeof opening);
    memcpy(all + COUNT_OF(opening), words, count * sizeof *words);

    /* Git gives its hooks GIT_INDEX_FILE, and `worktree add` would write to that index. */
    char *index =
        format_text("GIT_INDEX_FILE%s%s", call.index ? "=" : "", call.index ? call.index : "");
    const char *in_repository[] = {index, "GIT_DIFF_OPTS", FIXED_IDENTITY, NULL};

    /* If a build has spoiled our worktree, git must not look above it and find the user's. */
    const char *in_worktree[] = {index, "GIT_DIR=.git", "GIT_WORK_TREE=.", NULL};

    struct buffer output = {0};
    struct subprocess git = {
        .words = all,
        .folder = call.worktree,
        .output = &output,
        .input = call.input,
        .environment = call.worktree ? in_worktree : in_repository,
    };
    bool good = subprocess_run(&git, call.status, error);
    free(index);
    free(all);

    if (call.size)
        *call.size = output.size;
    else if (output.size > 0 && output.data[output.size - 1] == '\n')
        output.size--;
    return good ? buffer_text(&output) : NULL;
}

/* Git's exit code is the same for no repository as for one that it refuses. */
static bool is_in_checkout(void)
{
    char *folder = absolute_path(".");
    bool found = getenv("GIT_DIR") != NULL;
    for (char *end = strchr(folder, '\0'); end && !found; end = strrchr(folder, '/')) {
        *end = '\0';
        char *path = format_text("%s/.git", folder);
        found = access(path, F_OK) == 0;
        free(path);
    }
    free(folder);
    return found;
}

bool git_check_head(struct error *error)
{
    enum {
        NO_COMMIT_YET = 1
    };
    int status;
    free(GIT_WITH((struct git_call){.status = &status}, error, "rev-parse", "--verify", "--quiet",
                  "HEAD"));
    return status == 0 || status == NO_COMMIT_YET || !is_in_checkout();
}

char *git_commit_index(const char *index, const char *parent, const char *subject,
                       struct error *error)
{
    char *tree = GIT_WITH((struct git_call){.index = index}, error, "write-tree");
    char *commit =
        tree ? GIT(error, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", subject, tree) : NULL;
    free(tree);
    return commit;
}

/* In two steps, because a suffix would become part of a search such as ":/fix the jump". */
char *git_resolve(const char *revision, struct error *error)
{
    char *object = GIT(error, "rev-parse", "--verify", "--quiet", "--end-of-options", revision);
    char *peeled = format_text("%s^{commit}", object ? object : "");
    char *commit = object && *object != '^' ? GIT(error, "rev-parse", "--verify", peeled) : NULL;
    if (!commit)
        error_set(
            error, VERDICT_ERROR,
            "\"%.200s\" is no commit of this repository (if the clone is shallow, fetch more)",
            revision);
    free(peeled);
    free(object);
    return commit;
}

char *git_subject(const char *commit)
{
    struct error ignored;
    char *answer = GIT(&ignored, "rev-list", "--max-count=1", "--format=%s", commit, "--");
    const char *line_break = answer ? strchr(answer, '\n') : NULL;
    char *subject = copy_text(line_break ? line_break + 1 : "");
    free(answer);
    return subject;
}
