/* Decides which frames a session's worker is asked for, and when. */
#ifndef DAEMON_DRIVER_H
#define DAEMON_DRIVER_H

#include "playback/live_session.h"
#include "sequence.h"

/* Zeroed is paused. */
struct driver {
    /* What a step wants. A session that is running keeps its own pace instead. */
    uint64_t goal;
    bool one_by_one; /* as any frame may turn out to be the last */

    /* Or NULL. Inputs for each frame after `sequence_start`, which have all been tried out. */
    const struct sequence *sequence;
    uint64_t sequence_start;

    bool running;
    double speed; /* 0 for flat out */
    double start_time;
    uint64_t start_frame;
};

void driver_run(struct driver *driver, struct session *session, double speed);

/* Asks for the frames that are due, up to the limit, and takes back those that are no longer
 * wanted.
 */
void driver_submit(struct driver *driver, struct live_session *live, uint64_t limit);

/* The seconds until the clock makes another frame due. 0 if it is not the clock that holds it. */
double driver_delay(const struct driver *driver, const struct session *session);

#endif
