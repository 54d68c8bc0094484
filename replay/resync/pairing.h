/* One run of a leader and a follower, side by side. */
#ifndef RESYNC_PAIRING_H
#define RESYNC_PAIRING_H

#include "replay/suite/job.h"
#include "state_gauge.h"
#include "yardstick.h"

/* It borrows its pointers. Only the first three must be given. */
struct pairing {
    struct job *job;
    const struct modules *leader;
    const struct modules *follower;
    enum rounding rounding; /* of the follower */
    bool runs_freely;       /* it is given no snapshots */
    uint64_t frame_count;
    bool stop_at_difference;

    struct excuser excuser;
    struct state_gauge *states; /* to be shown both snapshots of each frame, as that lesson */
    enum state_lesson lesson;
    const struct yardstick *yardstick; /* but not those of a frame in which this saw a flip */
    struct trace **capture;            /* to get the follower's frames */
};

/* Zeroed is empty. */
struct pairing_result {
    struct outcome outcome;
    uint64_t loads;
    bool load_refused;
    size_t snapshot_sizes[2]; /* of the leader and the follower, when the leader first had one */
};

/* Free the result's outcome. */
struct pairing_result pairing_run(const struct pairing *pairing);

#endif
