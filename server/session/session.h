/* One game in a worker of its own. Frames are asked for ahead, and come back in order:
 *
 *     session_open, session_create (which brings frame 0), then session_next until it is done
 *
 * An event loop uses session_submit, session_poll and the link instead of session_next.
 *
 * The rows of `frame` may point into the worker's ring. A pointer to them lasts only until the next
 * call here, even a poll that brings nothing. Copy rows to keep them, or to hand them to a thread.
 */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "link.h"
#include "settings.h"

struct session {
    /* For callers to read. */
    struct description description;
    struct header header;   /* once created. Its `lean` and `keyframe_interval` are the caller's */
    struct frame frame;     /* the latest */
    struct buffer snapshot; /* taken after that frame, or empty */
    enum end end;           /* why there will be no more; a fault leaves that frame unfinished */
    struct error fault;
    bool reload_refused; /* that is the fault */
    uint64_t submitted;  /* the last frame that was asked for */
    uint64_t last_given; /* the last one that was given any rows */
    struct link link;

    /* For callers to set, or NULL. If the game declares just this, it need not be read again. */
    const struct schema *likely_schema;

    uint32_t ticket;
    double timeout;
    uint64_t code_id; /* the build id, but for what the game depends on */
    struct rows *rows;
    struct inbox *inboxes; /* for each channel */
    size_t incoming_bytes;
    struct message head; /* of the message that is coming in, if `has_head` */
    bool has_head;
    struct buffer partial_head;
    struct buffer payload;
    struct buffer incoming_snapshot;
};

/* Starts a worker and loads the game, so that its description is known. */
struct session *session_open(const struct launch *launch, struct error *error);

/* The settings are completed with their defaults. The error may be a fault of the game's. */
bool session_create(struct session *session, uint64_t seed, struct settings *settings, bool pilot,
                    struct error *error);

/* Goes to a frame of an earlier run of the same build, by its snapshot. That is for a session at
 * frame 0, or one that can rewind. After false, the session is of no further use. */
bool session_restore(struct session *session, const struct frame *frame,
                     const struct buffer *snapshot);

bool session_can_rewind(const struct session *session);

/* For a session with no frames in flight: has the game load a snapshot of its present frame before
 * the next, without waiting for that. Held rows stay. If the game refuses, the next frame fails. */
void session_reload(struct session *session, const struct buffer *snapshot);

/* Asks for one more frame. `given` has rows for every channel, or is NULL; of those, the fresh rows
 * of inputs and overrides are sent. Nothing is sure to go out before link_flush(). */
void session_submit(struct session *session, const struct rows *given, bool pilot_drives);

/* Takes back the frames that the game has not begun, and lowers `submitted`. It does nothing until
 * the frame `last_given` has come, so that no input is lost. */
void session_withdraw(struct session *session);

/* How many frames have been asked for, and are still to come. */
static inline uint64_t frames_in_flight(const struct session *session)
{
    return session->end == END_NONE ? session->submitted - session->frame.number : 0;
}

static inline bool session_is_alive(const struct session *session)
{
    return session->link.fate == FATE_ALIVE;
}

/* What a worker that is a retick-probe has seen the game do. */
static inline const struct observations *session_observations(const struct session *session)
{
    return &session->link.process.wire->observations;
}

/* The edges of its code that the game has taken. The worker can write anything there. */
static inline struct edges *session_edges(const struct session *session)
{
    return &session->link.process.wire->edges;
}

/* True if the next frame has come. It never waits. */
bool session_poll(struct session *session);

/* Where a run's inputs come from. */
struct feed {
    /* Called for each frame in order, well ahead of the game. The rows last until the next call. */
    bool (*inputs)(void *context, uint64_t frame, const struct rows **given, struct error *error);
    void *context;
    bool pilot_drives;
    uint64_t last_frame;
};

enum progress {
    PROGRESS_FRAME,
    PROGRESS_WAITING, /* a tick has passed, or a signal has come */
    PROGRESS_DONE,    /* the game has ended, or the feed has */
    PROGRESS_ERROR,   /* of the feed */
};

/* Asks for as many of the feed's frames as may be on their way at once. */
bool session_send_ahead(struct session *session, const struct feed *feed, struct error *error);

/* Keeps the worker busy, and waits a little for the next frame. */
enum progress session_next(struct session *session, const struct feed *feed, struct error *error);

/* A second session in the same state, by fork() of the worker: the game needs no save(). It is for
 * a created session with no frames in flight. The two share nothing, and either may be closed
 * first.
 *
 * NULL if the game cannot be copied exactly, as when it has threads; the error is a reason to show,
 * and the original goes on unharmed. The clone's worker is a child of this process. */
struct session *session_clone(struct session *session, struct error *error);

/* Destroys the game of an idle worker. The session is then as if just opened, in a used process.
 * It is not for a game that has RTK_ONE_SESSION. */
void session_reset(struct session *session);

/* Lets an idle worker run destroy() and exit. False if it crashed or hung in that. A worker with
 * frames in flight is left to be killed. Either way, the rows of `frame` are gone. */
bool session_quit(struct session *session, struct error *error);

/* For a worker under a debugger: has it stop as the next frame that is asked for begins; and asks
 * it to quit, and waits for as long as the user takes. */
void session_break(struct session *session);
void session_dismiss(struct session *session);

/* Kills the worker if it is still there. Takes NULL. */
void session_close(struct session *session);

#endif
