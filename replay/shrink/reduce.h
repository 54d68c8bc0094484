/* The search for a smaller list of changes. It knows nothing of games: it only asks whether a list
 * still fails. The result is a local minimum, from which no one change, row, value or frame can go.
 */
#ifndef SHRINK_REDUCE_H
#define SHRINK_REDUCE_H

#include "changes.h"

enum answer {
    ANSWER_FAILS, /* in the same way as ever */
    ANSWER_OTHER,
    ANSWER_STOP, /* the search must end with what it has */
};

/* With ANSWER_FAILS it sets the frame in which that happened. */
typedef enum answer oracle(void *context, const struct changes *changes, uint64_t *frame);

/* Replaces a list that fails by the smallest that it finds. False if it was stopped. */
bool reduce(struct changes *changes, struct pool *pool, oracle *ask, void *context);

#endif
