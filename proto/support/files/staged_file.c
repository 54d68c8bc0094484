#include "staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "identify.h"

#define NEW_FILE_MODE 0666

static bool already_there(const char *path, struct error *error)
{
    return fail(error, "%s is already there; --force replaces it", path);
}

static bool cannot_write(const struct staged_file *file, struct error *error)
{
    return fail(error, "cannot write %s: %s", file->path, strerror(errno));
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
            open(file->staging, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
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

bool staged_file_open(struct staged_file *file, const char *path, bool replace, struct error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && !replace)
        return already_there(path, error);

    char *resolved = realpath(path, NULL);
    *file = (struct staged_file){
        .path = copy_text(path),
        .target = resolved ? resolved : copy_text(path),
        .replace = replace,
    };
    if (exists && !S_ISREG(status.st_mode))
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        open_staging(file);

    if (file->descriptor < 0) {
        cannot_write(file, error);
        staged_file_close(file);
        return false;
    }
    if (exists && file->staging)
        fchmod(file->descriptor, status.st_mode & ACCESSPERMS);
    return true;
}

bool staged_file_write(struct staged_file *file, const void *data, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->descriptor, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return cannot_write(file, error);
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static int take_name(const struct staged_file *file)
{
    if (renameat2(AT_FDCWD, file->staging, AT_FDCWD, file->target, RENAME_NOREPLACE) == 0)
        return 0;

    /* Some file systems cannot refuse to replace, so look. */
    bool taken = access(file->target, F_OK) == 0;
    if (taken && !file->replace) {
        errno = EEXIST;
        return -1;
    }

    /* The old file goes only once the new one is on the disk. */
    if (taken && fsync(file->descriptor) != 0)
        return -1;
    return rename(file->staging, file->target);
}

bool staged_file_publish(struct staged_file *file, struct error *error)
{
    if (file->staging && take_name(file) != 0)
        return errno == EEXIST ? already_there(file->path, error) : cannot_write(file, error);

    free(file->staging);
    file->staging = NULL;
    return true;
}

void staged_file_close(struct staged_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->staging)
        unlink(file->staging);
    free(file->path);
    free(file->target);
    free(file->staging);
    *file = (struct staged_file){.descriptor = -1};
}

bool replace_file(const char *path, const void *data, size_t size, struct error *error)
{
    struct staged_file file;
    if (!spares_traces(path, error) || !staged_file_open(&file, path, true, error))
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

    char *copy = copy_text(path);
    const char *parent = dirname(copy);
    bool made = strcmp(parent, path) == 0 || make_folder(parent, error);
    free(copy);
    if (!made || mkdir(path, ACCESSPERMS) == 0)
        return made;

    /* Another process may have made it just now. */
    int cause = errno;
    return is_folder(path) || fail(error, "cannot make the folder %s: %s", path, strerror(cause));
}
