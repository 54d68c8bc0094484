/* Records a session from a script, from chance, or by the pilot. */
#ifndef REPLAY_RECORD_H
#define REPLAY_RECORD_H

#include <signal.h>

#include "playback/live_session.h"

#define FRAMES_UNSTATED UINT64_MAX

/* It borrows all of these. */
struct record_request {
    struct live_session_options options;
    const struct origin *origin; /* or NULL, for a new session */

    /* Unstated, it is a minute's worth of frames or the script's length, whichever is more; with
     * `until`, a million. */
    uint64_t last_frame;
    const char *script; /* a path, or NULL */
    bool random;
    const char *until; /* PATH OP VALUE, or NULL */

    const volatile sig_atomic_t *stop; /* may be NULL. Once set, the trace is completed */
    void (*progress)(double share);    /* may be NULL */
};

/* How a trace came out, without reading it again. */
struct record_result {
    bool written;
    enum end end;
    bool met; /* `until` came true */
    bool has_snapshots;
    bool has_inputs;

    /* A match if all went well. Otherwise the game's fault, a history that could not be gone on
     * from, or an error. Its notes are for the user in any case. */
    struct outcome outcome;
};

void record_session(const struct record_request *request, struct record_result *result);

/* FOLDER/GAME-NAME.rtk, for the caller to free. A game may call itself anything, but its traces
 * stay in the folder and are not hidden. */
char *trace_path_in(const char *folder, const char *game, const char *name);

#endif
