/* Lets a person play a game in the live page, and records it. Playing on from an earlier frame
 * begins a new take, in a trace of its own: run.rtk is followed by run-2.rtk. */
#ifndef PLAY_PLAY_H
#define PLAY_PLAY_H

#include "playback/live_session.h"
#include "screen.h"

/* It borrows all of these. */
struct play_request {
    struct live_session_options options; /* of the first take */
    const struct origin *origin;         /* or NULL, for a new session */
    struct screen_options screen;
};

/* One whose trace is complete. */
struct take {
    char *path;
    uint64_t first_frame; /* that was not copied from another */
    uint64_t last_frame;
    enum end end;
    char *fault; /* its message, or NULL */
};

/* Zeroed is empty. */
struct play_result {
    struct take *takes;
    size_t take_count;

    /* A match, unless the first take could not begin or a trace could not be written. Its notes are
     * for the user in any case. */
    struct outcome outcome;
};

/* Returns once it is stopped, or the page asks it to finish. */
void play_session(const struct play_request *request, struct play_result *result);

void play_result_free(struct play_result *result);

#endif
