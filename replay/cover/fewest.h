/* Set cover: the fewest of some sets that hold all that any of them holds. */
#ifndef COVER_FEWEST_H
#define COVER_FEWEST_H

#include "core/memory.h"

/* Of distinct numbers. */
struct number_set {
    size_t *items;
    size_t count;
};

/* Every item is below `universe`. It marks the sets that it takes, the earlier of two that serve
 * alike. False if it gave up proving that no fewer would do. */
bool choose_fewest(const struct number_set *sets, size_t count, size_t universe, bool *taken);

#endif
