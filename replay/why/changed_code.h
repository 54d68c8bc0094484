/* Whether a function has other machine code in the two builds, apart from where things lie. */
#ifndef WHY_CHANGED_CODE_H
#define WHY_CHANGED_CODE_H

#include "comparison.h"

/* For the later build's area of a function that both have. It knows just enough of x86-64 to see
 * references, so at times it takes a function for changed that is not. If it has kept
 * its size, `first` is then the address of its first difference; else 0. */
bool code_has_changed(const struct comparison *comparison, const struct area *function,
                      uint64_t *first);

#endif
