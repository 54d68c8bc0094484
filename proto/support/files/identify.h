/* Tells traces from other files, and finished files from those that are still being written. */
#ifndef FILES_IDENTIFY_H
#define FILES_IDENTIFY_H

#include "core/error.h"

/* True if the file begins as zstd data does, as far as it goes. */
bool identify_zstd(int file, struct error *error);

/* What a file holds, as far as that decides whether it may be replaced. */
enum file_kind {
    FILE_OTHER, /* or there is no such file */
    FILE_TRACE,
    FILE_PROGRAM,
    FILE_DATABASE,
};

enum file_kind identify_file(const char *path);

/* Marks a file as being written, until the mark is taken off or the descriptor is closed. It must
 * be open for reading too. Where the file system has no locks, no file is seen to be marked. */
void mark_as_being_written(int file, bool marked);

/* Whether it was marked through another open(), in any process. */
bool is_being_written(int file);

#endif
