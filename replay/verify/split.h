/* Verifies one trace in parts that can run at the same time.
 *
 * Each part but the first begins at a keyframe. Each but the last must end in the very state of the
 * next one's keyframe: the same snapshot and the same held rows, byte for byte. If all parts do so
 * and match, then one run would have matched too, provided that save() leaves nothing out. Parts
 * give no other verdict. Whatever else happens, the trace is left to a plain run. */
#ifndef VERIFY_SPLIT_H
#define VERIFY_SPLIT_H

#include "replay/suite/job.h"

struct split;

/* Divides an entry's stretches, or this shard's share of them, into at most that many parts. It
 * borrows all three. */
struct split *split_open(struct suite *suite, const struct suite_entry *entry,
                         const struct modules *modules, size_t most_parts);
void split_close(struct split *split); /* takes NULL */

size_t split_part_count(const struct split *split);

enum split_result {
    SPLIT_PENDING,
    SPLIT_MATCHED, /* the outcome has been filled in */
    SPLIT_FAILED,  /* the outcome is untouched, and the other parts are called off */
};

/* Runs one part, on any thread. Of all the parts, just one gives a result that is not pending. */
enum split_result split_run_part(struct split *split, size_t part, struct outcome *outcome);

/* After SPLIT_FAILED: why, as in "its keyframe of frame 1024 did not load". */
const char *split_obstacle(const struct split *split);

#endif
