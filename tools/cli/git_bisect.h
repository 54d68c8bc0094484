/* The exit codes of verify --git-bisect. `git bisect run` takes every code from 1 to 127 but 125
 * for "this commit is bad", so no trouble of ours may end in one of those. */
#ifndef CLI_GIT_BISECT_H
#define CLI_GIT_BISECT_H

#include "replay/suite/results.h"

int git_bisect_code(const struct results *results);

/* The exit code for an error, which may be in the arguments themselves: as usual, unless one of
 * them is --git-bisect. */
int failure_code(char **words, const struct error *error);

#endif
