/* The names of the daemon's traces. A client chooses at most a file's name, never its folder.
 * Every text that these return is the caller's to free. */
#ifndef DAEMON_TRACE_NAMES_H
#define DAEMON_TRACE_NAMES_H

#include <stdint.h>

#include "core/error.h"

/* The path for a name that a client gave, with or without its suffix. NULL if it is not fit. */
char *trace_path_for_name(const char *folder, const char *name, struct error *error);

/* The other way. */
char *trace_name_of(const char *path);

/* The rest look at the disk. */
bool trace_path_is_taken(const char *path);

/* GAME-ID.rtk, or if an earlier daemon has left that, GAME-ID-2.rtk and so on. */
char *trace_path_unused(const char *folder, const char *game, uint64_t id);

/* For a trace to read. A relative path is looked for in the folder first. */
char *trace_path_to_open(const char *folder, const char *path);

#endif
