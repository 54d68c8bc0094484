/* The frames that a reader will jump to, which a page keeps even where it has only an overview. */
#ifndef VIEW_NOTABLE_H
#define VIEW_NOTABLE_H

#include "timeline.h"

/* The most wanted come first. The caller frees `frames`. */
struct notable {
    uint64_t *frames;
    size_t count;
};

/* The focus, the frames that the outcome names, and then those of events and of the onsets of
 * differences, the rarest first. The outcome may be NULL. */
struct notable notable_find(uint64_t focus, const struct outcome *outcome,
                            const struct timeline *timeline, const struct runs *runs);

#endif
