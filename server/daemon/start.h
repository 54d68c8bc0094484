/* Starting a session: anew, or from a frame of a trace. It waits for the game, so it is a task. */
#ifndef DAEMON_START_H
#define DAEMON_START_H

#include "daemon.h"
#include "playback/live_session.h"
#include "rpc/message.h"

#define LAST_COMPLETE_FRAME UINT64_MAX

/* It owns its texts. */
struct start {
    uint64_t id;
    char *path; /* of the new trace. If it is NULL, one is chosen */
    struct texts assignments;
    bool pilot;
    bool drop_pilot;
    bool lean;

    /* Of a new one. */
    char *game;
    uint64_t seed;

    /* Of one that goes on. */
    char *origin;
    uint64_t frame;
    bool replay;
    struct session *clone; /* to start from, or NULL */
    char *refusal;         /* why the game could not be cloned, or NULL */

    /* What comes of it. The trace has its name, and every frame so far. */
    struct live_session live;
    struct texts notes; /* for the client */
    enum rpc_code code; /* on failure */
};

bool start_anew(struct start *start, const struct daemon *daemon, struct error *error);
bool start_from_file(struct start *start, const struct daemon *daemon, struct error *error);
bool start_from_trace(struct start *start, const struct daemon *daemon, const struct trace *trace,
                      struct error *error);

/* The same for a session that is only to be tried out, and whose trace goes nowhere. */
bool start_unrecorded(struct start *start, const struct daemon *daemon, const struct trace *trace,
                      struct error *error);

/* Adds those of its assignments that the trace does not hold. */
void start_list_unrecorded(const struct start *start, struct texts *assignments);

void start_free(struct start *start);

#endif
