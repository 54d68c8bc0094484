/* The outcomes of a page, in the words of the text report, and which of them deserve a replay. */
#ifndef VIEW_VERDICTS_H
#define VIEW_VERDICTS_H

#include "replay/report/report.h"

/* Adds an object of about `room` bytes at most. Where not every outcome fits, those that do not
 * match go first, and the others are only counted. */
void verdicts_write(struct buffer *out, const struct results *results, struct report_style style,
                    bool judged, size_t room);

enum {
    MOST_REPLAYS = 12
};

/* Places among the results. */
struct choice {
    size_t places[MOST_REPLAYS];
    size_t count;
};

/* The clearest of each group that first differs in the same field, and then others that differ. A
 * trace that stands alone is always chosen. */
struct choice verdicts_choose(const struct results *results);

#endif
