/* The system's sources of entropy. */
#ifndef OS_ENTROPY_H
#define OS_ENTROPY_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

/* Whether a descriptor is open on /dev/random or /dev/urandom, under any name. */
static inline bool is_entropy_device(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && S_ISCHR(status.st_mode) &&
           (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
}

#endif
