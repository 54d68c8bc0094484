/* How to get a game's modules from a checkout. */
#ifndef BISECT_RECIPE_H
#define BISECT_RECIPE_H

#include <stdint.h>

#include "core/memory.h"

struct recipe {
    const char *command; /* for the shell; empty if there is nothing to build */
    const char *overlay; /* a folder whose content is copied into the checkout first, or NULL */

    /* From the top of the tree. */
    struct texts games; /* or commands that are run there */
    struct texts keep;  /* files, folders or wildcards. A commit need not have them */
};

bool recipe_check(const struct recipe *recipe, struct error *error);

/* It covers what the overlay holds, wherever that lies. */
uint64_t recipe_digest(const struct recipe *recipe, const char *repository);

#endif
