/* Where things are on disk. Paths that are not const are the caller's to free. */
#ifndef FILES_FOLDERS_H
#define FILES_FOLDERS_H

#include "core/memory.h"
#include "staged_file.h"
#include "temporary.h"

/* From the root, with links followed as far as the path exists. */
NEVER_NULL char *absolute_path(const char *path);

/* The rest of a path that lies below a folder, or NULL. Both are absolute. */
const char *path_within(const char *folder, const char *path);

/* The path of `name` in retick's part of the user's cache, which is made if need be. */
char *cache_path(const char *name, struct error *error);

/* With all that it holds, following no links. It may be gone already. */
bool remove_folder(const char *path, struct error *error);

#endif
