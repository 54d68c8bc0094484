#include "staged_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "identify.h"
#include "os/rename.h"
#include "sources.h"

#define NEW_FILE_MODE 0666

static bool already_there(const char *path, struct error *error)
{
    return fail(error, "%s is already there; --force replaces it", path);
}

static bool mention_kept_file(const struct staged_file *file, struct error *error)
{
    if (file->kept && file->staging)
        error_append(error, "; what was written is in %s", file->staging);
    return false;
}

static bool cannot_write(const struct staged_file *file, struct error *error)
{
    error_set(error, VERDICT_ERROR, "cannot write %s: %s", file->path, strerror(errno));
    return mention_kept_file(file, error);
}

static bool check_replaceable(const struct staged_file *file, struct error *error)
{
    static const char *const precious[] = {
        [FILE_TRACE] = "a trace",
        [FILE_PROGRAM] = "a program or a module",
        [FILE_DATABASE] = "a catalog or another database",
    };
    enum source_state state = source_check(file->target);
    if (state == SOURCE_CHANGED)
        return fail(error, "%s has changed since it was read, so it is left as it is", file->path);

    enum file_kind kind = identify_file(file->target);
    if (kind == FILE_TRACE ? file->is_trace : kind == FILE_OTHER && state == SOURCE_NOT_READ)
        return true;
    return fail(error, "%s is %s, and would be lost; name another file to write", file->path,
                kind == FILE_OTHER ? "an input of this command" : precious[kind]);
}

/* A hidden name in the same folder, from which a rename cannot fail halfway. */
static void open_staging(struct staged_file *file)
{
    const char *slash = strrchr(file->target, '/');
    int folder = slash ? (int)(slash - file->target) + 1 : 0;
    for (unsigned attempt = 0;; attempt++) {
        file->staging =
            format_text("%.*s.retick-%d-%u.part", folder, file->target, (int)getpid(), attempt);
        file->descriptor =
            open(file->staging, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (file->descriptor >= 0)
            return;

        int cause = errno;
        free(file->staging);
        file->staging = NULL;
        errno = cause;
        if (cause != EEXIST)
            return;
    }
}

static bool open_regular(struct staged_file *file, const struct stat *old, struct error *error)
{
    if (old && !check_replaceable(file, error))
        return false;
    if (old && !file->replace)
        return already_there(file->path, error);
    if (!make_folder_for(file->target, error))
        return false;

    open_staging(file);
    if (file->descriptor < 0)
        return cannot_write(file, error);
    if (old)
        fchmod(file->descriptor, old->st_mode & ACCESSPERMS);
    return true;
}

static bool open_device(struct staged_file *file, struct error *error)
{
    file->descriptor = open(file->path, O_WRONLY | O_CLOEXEC);
    return file->descriptor >= 0 || cannot_write(file, error);
}

static bool open_path(struct staged_file *file, const char *path, struct error *error)
{
    char *resolved = realpath(path, NULL);
    file->path = copy_text(path);
    file->target = resolved ? resolved : copy_text(path);
    file->descriptor = -1;

    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool opened = exists && !S_ISREG(status.st_mode)
                      ? open_device(file, error)
                      : open_regular(file, exists ? &status : NULL, error);
    if (!opened)
        staged_file_close(file);
    return opened;
}

bool staged_file_open(struct staged_file *file, const char *path, bool replace, struct error *error)
{
    *file = (struct staged_file){.is_trace = true, .replace = replace};
    return open_path(file, path, error);
}

bool staged_document_open(struct staged_file *file, const char *path, struct error *error)
{
    *file = (struct staged_file){.replace = true};
    return open_path(file, path, error);
}

bool staged_file_write(struct staged_file *file, const void *data, size_t size, struct error *error)
{
    assert(file->descriptor >= 0);
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->descriptor, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return cannot_write(file, error);
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static bool take_name(const struct staged_file *file, struct error *error)
{
    if (rename_without_replacing(file->staging, file->target))
        return true;
    if (errno != EEXIST)
        return cannot_write(file, error);
    if (!file->replace)
        return already_there(file->path, error);
    if (fsync(file->descriptor) != 0)
        return cannot_write(file, error);

    /* Again, and after the slow sync: the old file may have changed since this one was opened. */
    if (!check_replaceable(file, error))
        return mention_kept_file(file, error);
    return rename(file->staging, file->target) == 0 || cannot_write(file, error);
}

bool staged_file_publish(struct staged_file *file, struct error *error)
{
    assert(file->descriptor >= 0);
    if (file->staging && !take_name(file, error))
        return false;

    source_forget(file->target);
    free(file->staging);
    file->staging = NULL;
    return true;
}

/* If no such name can be had, the hidden one will do. */
static void keep_beside_target(struct staged_file *file)
{
    file->kept = true;
    for (unsigned copy = 1;; copy++) {
        char *name = copy == 1 ? format_text("%s.part", file->target)
                               : format_text("%s.%u.part", file->target, copy);
        if (rename_without_replacing(file->staging, name)) {
            free(file->staging);
            file->staging = name;
            return;
        }

        bool taken = errno == EEXIST;
        free(name);
        if (!taken)
            return;
    }
}

static bool target_is_being_written(const struct staged_file *file)
{
    int old = open(file->target, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool busy = old >= 0 && is_being_written(old);
    if (old >= 0)
        close(old);
    return busy;
}

bool staged_file_reveal(struct staged_file *file, struct error *error)
{
    struct stat old;
    if (!file->staging || !file->replace || stat(file->target, &old) != 0 || old.st_size == 0)
        return staged_file_publish(file, error);
    if (target_is_being_written(file))
        return fail(error, "%s is still being written by another process; name another file",
                    file->path);

    keep_beside_target(file);
    return true;
}

void staged_file_close(struct staged_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->staging && !file->kept)
        unlink(file->staging);
    free(file->path);
    free(file->target);
    free(file->staging);
    *file = (struct staged_file){.descriptor = -1};
}

bool replace_file(const char *path, const void *data, size_t size, struct error *error)
{
    struct staged_file file;
    if (!staged_document_open(&file, path, error))
        return false;

    bool done = staged_file_write(&file, data, size, error) && staged_file_publish(&file, error);
    staged_file_close(&file);
    return done;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_folder(const char *path, struct error *error)
{
    if (is_folder(path))
        return true;
    if (!make_folder_for(path, error))
        return false;
    if (mkdir(path, ACCESSPERMS) == 0)
        return true;

    /* Another process may have made it just now. */
    int cause = errno;
    return is_folder(path) || fail(error, "cannot make the folder %s: %s", path, strerror(cause));
}

bool make_folder_for(const char *path, struct error *error)
{
    char *copy = copy_text(path);
    const char *folder = dirname(copy);
    bool made = strcmp(folder, path) == 0 || make_folder(folder, error);
    free(copy);
    return made;
}
