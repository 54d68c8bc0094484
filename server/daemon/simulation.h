/* A session as the daemon keeps it: a recording, the requests that wait for it, and its watchers.
 *
 * Whatever happens to it ends in simulation_attend(), which takes the frames that have come, lets
 * the first request go on, and asks for more. So no method ever runs inside another. */
#ifndef DAEMON_SIMULATION_H
#define DAEMON_SIMULATION_H

#include "clones.h"
#include "daemon.h"
#include "driver.h"
#include "journal.h"
#include "queue.h"
#include "subscriptions.h"
#include "trace/cursor.h"

struct simulation {
    TAILQ_ENTRY(simulation) link;
    struct daemon *daemon;
    uint64_t id;
    char *name;
    char *path; /* that its trace was given. The file may have been moved since */
    struct texts unrecorded_settings; /* NAME=VALUE, which a fork cannot learn from the trace */

    struct live_session live;
    struct inputs *trial_inputs;
    struct journal *journal;
    struct driver driver;
    struct clones clones;
    bool cloning;     /* a task is adding to those, and has the session to itself */
    struct spin spin; /* for a frame that a step is waiting for */
    struct queue queue;
    struct subscriptions subscriptions;

    /* Those of the latest step and the latest get, as the next will most likely be the same. */
    struct paths step_paths;
    struct paths get_paths;

    /* For the task of the first request. They are opened when one first needs them. */
    struct trace *reader;
    struct cursor *cursor;

    bool closing;       /* it takes no more frames, and goes once its requests are answered */
    bool closed;        /* so those that are left are too late */
    bool out_of_memory; /* for a frame. Its trace is completed, and it can only be closed */

    uv_poll_t doorbell;
    uv_timer_t pacer;
    uv_timer_t ticker;
    uv_idle_t waker;
    int open_handles;
};

/* Takes over the recording, and the path of its trace, which has every frame so far. */
struct simulation *simulation_open(struct daemon *daemon, uint64_t id, struct live_session *live,
                                   char *path);

/* By id or by name. Of two with one name, the later has it: the other's trace was moved away. NULL
 * if there is none, or no object. */
struct simulation *simulation_find(const struct daemon *daemon, const msgpack_object *object);

/* Never call it from a method. The simulation may be gone afterwards. */
void simulation_attend(struct simulation *simulation);

/* Schedules simulation_attend(), for after the loop has served everything else. */
void simulation_wake(struct simulation *simulation);

/* Stops the game, and cuts short the requests that have come so far. */
void simulation_interrupt(struct simulation *simulation);

/* The same, and ends the trace at the present frame. */
void simulation_begin_closing(struct simulation *simulation);

/* Whether there will be no more frames. The trace is complete a little later. */
bool simulation_has_ended(const struct simulation *simulation);

/* If it has, adds "end", and for trouble a "message". */
void simulation_describe_end(const struct simulation *simulation, struct map map);

/* The same for any session, if its game has ended. */
void describe_game_end(const struct session *session, struct map map);

/* Whether the trace has that frame, or for a later one than there is, whether it is complete. If
 * not, the request is to wait; or writing has failed, and the request has been refused. */
bool simulation_has_written(const struct simulation *simulation, uint64_t frame,
                            struct request *request);

/* Where its trace is now, for the caller to free. NULL if that has been removed. */
char *simulation_locate_trace(const struct simulation *simulation);

/* For the task of the first request: the trace, with all that has been written. Or NULL. */
const struct trace *simulation_read(struct simulation *simulation, struct error *error);

/* For a task that holds the session: a clone at its present frame. Or NULL, with a reason to show.
 */
struct session *simulation_clone(struct simulation *simulation, struct error *error);

/* Closes what that has opened. */
void simulation_forget_reader(struct simulation *simulation);

#endif
