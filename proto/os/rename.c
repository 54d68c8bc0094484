#include "rename.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

bool rename_without_replacing(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (errno == EEXIST)
        return false;

    /* Some file systems cannot refuse to replace, so look. */
    struct stat status;
    if (lstat(to, &status) != 0)
        return rename(from, to) == 0;
    errno = EEXIST;
    return false;
}
