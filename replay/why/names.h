/* A change as a person reads it: by the path that reaches it, and with values of its type. */
#ifndef WHY_NAMES_H
#define WHY_NAMES_H

#include "comparison.h"

/* "players[0].mo->threshold", in the later build's terms. The caller frees it. */
char *change_name(const struct comparison *comparison, const struct change *change);

/* A pointer is a text, such as "NULL" or "&sectors[3]". Release it with value_free(). */
struct value change_value(const struct comparison *comparison, const struct change *change,
                          enum side side);

#endif
