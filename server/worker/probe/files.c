/* Stand-ins that note which files and environment variables the game looks at. */
#include <fcntl.h>
#include <string.h>

#include "side.h"
#include "uses.h"

/* A file that is only written, such as a log, gives the game nothing. Entropy has its own list. */
static void note_file(const char *path, bool reads, bool found)
{
    if (reads && path && strcmp(path, "/dev/urandom") != 0 && strcmp(path, "/dev/random") != 0)
        note_use(found ? USE_FILE : USE_MISSING_FILE, path);
}

static int opened(int file, const char *path, int flags)
{
    if (file >= 0 && (flags & O_DIRECTORY))
        note_use(USE_FOLDER, path);
    else
        note_file(path, (flags & O_ACCMODE) != O_WRONLY && !(flags & (O_TRUNC | O_PATH)),
                  file >= 0);
    return file;
}

/* The mode is a variadic argument, which Linux passes as it does any other. */
#define OPEN(name)                                                     \
    STAND_IN_AS(int, name, (const char *path, int flags, mode_t mode)) \
    {                                                                  \
        return opened(REAL_AS(name)(path, flags, mode), path, flags);  \
    }
#define OPEN_AT(name)                                                              \
    STAND_IN_AS(int, name, (int folder, const char *path, int flags, mode_t mode)) \
    {                                                                              \
        return opened(REAL_AS(name)(folder, path, flags, mode), path, flags);      \
    }
#define FOPEN(name)                                                 \
    STAND_IN_AS(void *, name, (const char *path, const char *mode)) \
    {                                                               \
        void *stream = REAL_AS(name)(path, mode);                   \
        note_file(path, mode[0] == 'r', stream != NULL);            \
        return stream;                                              \
    }
#define LOOK(name, type)                                    \
    STAND_IN_AS(int, name, (const char *path, type detail)) \
    {                                                       \
        int result = REAL_AS(name)(path, detail);           \
        note_file(path, true, result == 0);                 \
        return result;                                      \
    }
#define GETENV(name)                                  \
    STAND_IN_AS(char *, name, (const char *variable)) \
    {                                                 \
        note_use(USE_VARIABLE, variable);             \
        return REAL_AS(name)(variable);               \
    }

OPEN(open)
OPEN(open64)
OPEN(__open_2)
OPEN(__open64_2)
OPEN_AT(openat)
OPEN_AT(openat64)
OPEN_AT(__openat_2)
OPEN_AT(__openat64_2)
FOPEN(fopen)
FOPEN(fopen64)
LOOK(access, int)
LOOK(stat, void *)
LOOK(stat64, void *)
GETENV(getenv)
GETENV(secure_getenv)
