/* A file that is written under another name until it is fit to take its own, so that what stood
 * there stays whole if it never is. Messages name the path. */
#ifndef FILES_STAGED_FILE_H
#define FILES_STAGED_FILE_H

#include "core/error.h"

#include <stddef.h>

struct staged_file {
    char *path;    /* as it was given */
    char *target;  /* the same, with links followed */
    char *staging; /* NULL once published; and for a device or a pipe, which is written directly */
    int descriptor;
    bool replace;
};

/* Without `replace`, a file at the path is an error. On failure there is nothing to close. */
bool staged_file_open(struct staged_file *file, const char *path, bool replace,
                      struct error *error);

bool staged_file_write(struct staged_file *file, const void *data, size_t size,
                       struct error *error);

/* Gives it its name. Writing can go on. */
bool staged_file_publish(struct staged_file *file, struct error *error);

/* Removes it if it was never published. */
void staged_file_close(struct staged_file *file);

/* All of the above, for a file that is ready as a whole. It never replaces a trace. */
bool replace_file(const char *path, const void *data, size_t size, struct error *error);

/* With those that lead to it. It may be there already. */
bool make_folder(const char *path, struct error *error);

#endif
