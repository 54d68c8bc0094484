/* Makes uncommitted work into a commit, so that it can be built and searched like any other. The
 * user's files, index and branches stay as they are. */
#ifndef BISECT_WORKING_TREE_H
#define BISECT_WORKING_TREE_H

#include "builds.h"

/* Sets `commit` to a child of HEAD for the caller to free, or to NULL if nothing has changed. It
 * tells of each new file or folder that it leaves out. */
bool commit_working_tree(const struct builder *builder, void (*tell)(const char *line),
                         char **commit, struct error *error);

#endif
