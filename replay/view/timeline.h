/* What happens when, over every frame of the runs: each channel's events, and where it differs. */
#ifndef VIEW_TIMELINE_H
#define VIEW_TIMELINE_H

#include "ranges.h"
#include "replay/suite/job.h"
#include "runs.h"

/* One channel of one run. */
struct lane {
    struct ranges published; /* frames in which it has new rows */
    struct ranges relabeled; /* in which a labeled field of its only row takes another value */
    struct buffer labels;    /* those fields, as they last were */

    struct ranges differences; /* only in the recorded run's lanes */
    bool by_digest;            /* they only bound where it differs */
};

struct timeline {
    struct lane *lanes[MOST_RUNS]; /* by the channel's index */
    size_t most_ranges;
    bool differs; /* by values, which first happens in: */
    uint64_t first_difference;
};

/* Reads the runs from end to end, and so finds where a damaged one ends; that adds a note. It keeps
 * what will fit in about `room` bytes of JSON. The job is told of the progress. */
void timeline_survey(struct timeline *timeline, struct runs *runs, size_t room, struct job *job,
                     struct texts *notes);

/* For the channels that a lean trace does not store, takes over what its digests told. */
void timeline_adopt_digests(struct timeline *timeline, const struct runs *runs,
                            const struct outcome *outcome);

/* Digests only bound a difference. Within those frames, this is the first in which the later run
 * has new rows of the channel. */
uint64_t timeline_first_suspect(const struct timeline *timeline, const struct runs *runs,
                                const char *channel_name, const struct difference *difference);

void timeline_free(struct timeline *timeline, const struct runs *runs);

/* Rows that come in most frames are a state, whose events are the changes of its labels. Otherwise
 * any new rows are an event. */
const struct ranges *lane_events(const struct lane *lane, const struct run *run);

/* As members of the open object. */
void write_lane(struct json_writer *json, const struct lane *lane, const struct run *run);

#endif
