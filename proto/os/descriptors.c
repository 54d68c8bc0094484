#include "descriptors.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include "core/memory.h"

static bool names_file(const char *path, int file)
{
    struct stat named, opened;
    return lstat(path, &named) == 0 && fstat(file, &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

char *descriptor_path(int file, const char *first_path)
{
    if (names_file(first_path, file))
        return copy_text(first_path);

    char *link = format_text("/proc/self/fd/%d", file);
    char *path = realpath(link, NULL);
    free(link);
    if (path && names_file(path, file))
        return path;
    free(path);
    return NULL;
}

void descriptors_raise_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}
