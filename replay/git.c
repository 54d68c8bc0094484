#include "git.h"

#include "os/subprocess.h"

char *git_run(const char *const *words, struct error *error)
{
    static const char *const opening[] = {"git", "-c", "core.hooksPath=/dev/null"};
    size_t count = 0;
    while (words[count])
        count++;

    const char **all = allocate(COUNT_OF(opening) + count + 1, sizeof *all);
    memcpy(all, opening, sizeof opening);
    memcpy(all + COUNT_OF(opening), words, count * sizeof *words);

    struct buffer output = {0};
    bool good = subprocess_run(&(struct subprocess){.words = all, .output = &output}, NULL, error);
    free(all);
    if (output.size > 0 && output.data[output.size - 1] == '\n')
        output.size--;
    return good ? buffer_text(&output) : NULL;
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
