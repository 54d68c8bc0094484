/* Every file that retick writes goes through here. It has a temporary name until it is complete, so
 * that an old file stays whole if it never is. Missing folders are made.
 *
 * Only a trace replaces a trace. Nothing replaces a program, a database, another input of the
 * command (sources.h), or a file that has changed since the command read it. Messages name the
 * path. */
#ifndef FILES_STAGED_FILE_H
#define FILES_STAGED_FILE_H

#include "core/error.h"

#include <stddef.h>

struct staged_file {
    char *path;    /* as it was given */
    char *target;  /* the same, with links followed */
    char *staging; /* NULL once published; and for a device or a pipe, which is written directly */
    int descriptor;
    bool is_trace;
    bool replace;
    bool kept; /* it stays under its staging name if it is never published */
};

/* For a trace. Without `replace`, a file at the path is an error. On failure there is nothing to
 * close. */
bool staged_file_open(struct staged_file *file, const char *path, bool replace,
                      struct error *error);

/* For anything else, such as a report or a page, which replaces an older one unasked. */
bool staged_document_open(struct staged_file *file, const char *path, struct error *error);

bool staged_file_write(struct staged_file *file, const void *data, size_t size,
                       struct error *error);

/* Gives it its name. An old file goes only once all that was written is on the disk. Writing can go
 * on. */
bool staged_file_publish(struct staged_file *file, struct error *error);

/* For a file that is worth having even if it is never finished. It is published now if that loses
 * nothing. Otherwise it is kept beside the old file, as PATH.part, until it is published. */
bool staged_file_reveal(struct staged_file *file, struct error *error);

/* Removes it if it was never published or revealed. */
void staged_file_close(struct staged_file *file);

/* Opens, writes, publishes and closes a document that is ready as a whole. */
bool replace_file(const char *path, const void *data, size_t size, struct error *error);

/* With those that lead to it. It may be there already. */
bool make_folder(const char *path, struct error *error);

/* The folder that is to hold that file. */
bool make_folder_for(const char *path, struct error *error);

#endif
