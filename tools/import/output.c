#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"

static bool write_whole(const char *path, const char *mode, const rtk_byte_writer *content)
{
    FILE *file = fopen(path, mode);
    if (!file)
        return false;

    bool written = fwrite(content->data, 1, content->size, file) == content->size;
    return fclose(file) == 0 && written;
}

static bool replace(const char *path, const rtk_byte_writer *content)
{
    char *temporary = format_text("%s.%ld.part", path, (long)getpid());
    bool replaced = write_whole(temporary, "wbx", content) && rename(temporary, path) == 0;
    int cause = errno;
    if (!replaced)
        unlink(temporary);
    free(temporary);
    errno = cause;
    return replaced;
}

bool spares_source(const char *path, const char *source, struct error *error)
{
    struct stat old, input;
    if (stat(path, &old) == 0 && stat(source, &input) == 0 && old.st_dev == input.st_dev &&
        old.st_ino == input.st_ino)
        return fail(error, "%s is the file being imported; give -o another name", path);
    return true;
}

bool write_output(const char *path, const char *source, const rtk_byte_writer *content,
                  struct error *error)
{
    if (content->failed)
        return fail(error, "not enough memory to write %s", path);

    if (!spares_source(path, source, error))
        return false;

    /* A rename would put a file in the place of /dev/null, or of a pipe. */
    struct stat old;
    bool special = stat(path, &old) == 0 && !S_ISREG(old.st_mode);
    if (special ? write_whole(path, "wb", content) : replace(path, content))
        return true;
    return fail(error, "cannot write %s: %s", path, strerror(errno));
}
