#include "working_tree.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "os/subprocess.h"
#include "replay/git.h"

/* Paths from the top, each ended by a NUL. */
struct listing {
    char *paths;
    size_t size;
};

static bool list_untracked(struct listing *listing, bool as_folders, struct error *error)
{
    listing->paths = GIT_WITH((struct git_call){.size = &listing->size}, error, "ls-files", "-z",
                              "--others", "--exclude-standard", "--full-name",
                              as_folders ? "--directory" : "--no-directory", ":/");
    return listing->paths != NULL;
}

static bool is_folder(const char *path)
{
    return path[strlen(path) - 1] == '/';
}

static bool is_compiled(const char *top, const char *name)
{
    char *path = format_text("%s/%s", top, name);
    char start[SARMAG] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    bool has_start = file >= 0 && read(file, start, sizeof start) == (ssize_t)sizeof start;
    if (file >= 0)
        close(file);
    free(path);
    return has_start && (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, ARMAG, SARMAG) == 0);
}

/* What an earlier build made would pass for up to date in the new checkout. Among files, git lists
 * a folder only if that is another repository. */
static bool is_unwanted(const char *top, const char *entry, const struct listing *files)
{
    if (!is_folder(entry))
        return is_compiled(top, entry);

    for (const char *file = files->paths; file < files->paths + files->size;
         file += strlen(file) + 1) {
        if (strncmp(file, entry, strlen(entry)) == 0 && (is_folder(file) || is_compiled(top, file)))
            return true;
    }
    return false;
}

/* As arguments for `git add`. */
static bool exclude_unwanted(struct texts *words, void (*tell)(const char *), struct error *error)
{
    struct listing entries = {0}, files = {0};
    char *top = GIT(error, "rev-parse", "--show-toplevel");
    bool good = (top || fail_in(error, "without --bad, the bad end is the working tree")) &&
                list_untracked(&entries, true, error) && list_untracked(&files, false, error);

    for (size_t at = 0; good && at < entries.size; at += strlen(entries.paths + at) + 1) {
        if (!is_unwanted(top, entries.paths + at, &files))
            continue;
        texts_add(words, ":(top,literal,exclude)%s", entries.paths + at);
        char *line = format_text("%s is left out: git does not track it, and it holds compiled "
                                 "code or a repository",
                                 entries.paths + at);
        tell(line);
        free(line);
    }
    free(files.paths);
    free(entries.paths);
    free(top);
    return good;
}

/* Its time is kept too, by which git knows what it may take on trust. */
static bool copy_index(const char *copy, struct error *error)
{
    char *index = GIT(error, "rev-parse", "--git-path", "index");
    const char *words[] = {"cp", "--preserve=timestamps", "--", index, copy, NULL};
    bool good = index && (access(index, F_OK) != 0 ||
                          subprocess_run(&(struct subprocess){.words = words}, NULL, error));
    free(index);
    return good;
}

static bool add_all(const char *index, void (*tell)(const char *), struct error *error)
{
    static const char *const opening[] = {"add", "--all", "--", ":/", ":(top,exclude)*.rtk"};
    struct texts words = {0};
    for (size_t i = 0; i < COUNT_OF(opening); i++)
        texts_add(&words, "%s", opening[i]);

    bool good = exclude_unwanted(&words, tell, error);
    *APPEND(words.items, words.count) = NULL;
    good = good && git_done(git_run((struct git_call){.index = index},
                                    (const char *const *)words.items, error));
    texts_free(&words);
    return good;
}

bool commit_working_tree(const struct builder *builder, void (*tell)(const char *line),
                         char **commit, struct error *error)
{
    char *index = builder_scratch(builder, "index");
    char *changes = copy_index(index, error) && add_all(index, tell, error)
                        ? GIT_WITH((struct git_call){.index = index}, error, "diff-index",
                                   "--cached", "--name-only", "HEAD", "--")
                        : NULL;
    bool is_clean = changes && !*changes;
    *commit =
        changes && !is_clean ? git_commit_index(index, "HEAD", "Uncommitted changes", error) : NULL;
    free(changes);
    free(index);
    return is_clean || *commit;
}
