/* What passes between a worker and its supervisor.
 *
 * Messages go through two rings in shared memory, so a frame costs no system call, and what the
 * worker has committed outlives it. A socket only wakes a side that went to sleep. Every width is
 * fixed, so that the worker may run on another architecture. */
#ifndef WIRE_WIRE_H
#define WIRE_WIRE_H

#include <stdalign.h>
#include <stdatomic.h>

#include "core/rows.h"
#include "host/description.h"
#include "probe_setup.h"

#define WIRE_VERSION 3

/* What this code was compiled for. A trace names its worker's. */
#if defined(__x86_64__)
#define PLATFORM "linux-x86_64"
#elif defined(__aarch64__)
#define PLATFORM "linux-aarch64"
#else
#define PLATFORM "linux"
#endif

/* A worker's descriptors. It starts with them from FIRST_END on; a clone's come by the doorbell. */
enum wire_end {
    END_DOORBELL,
    END_MEMORY,   /* the wire, as shared memory */
    END_LIFELINE, /* a pipe that closes when the supervisor dies */
    END_OUTPUT,   /* a pipe. At the start, it is stdout and stderr instead */
    WIRE_ENDS,
};
#define FIRST_END 3

enum {
    WIRE_REQUEST_BYTES = 256 * 1024,
    WIRE_REPLY_BYTES = 4 * 1024 * 1024,
    CACHE_LINE = 64,
};

enum message_kind {
    /* Both ways. The payload is the rows and then their blob. */
    MESSAGE_ROWS = 1,

    /* To the worker. */
    MESSAGE_SETTING, /* number, text */
    MESSAGE_FILE,    /* the content of the setting just sent */
    MESSAGE_CREATE,  /* seed; count is whether the pilot is on */
    MESSAGE_BEGIN,   /* a frame; count is its ticket, and its rows follow */
    MESSAGE_STEP,    /* count has step_flags */
    MESSAGE_LOAD,    /* snapshot, frame; it follows the held rows */
    MESSAGE_RESET,   /* destroys the game, so that another can be created */
    MESSAGE_BREAK,   /* a debugger is to stop as the next frame begins */
    MESSAGE_QUIT,
    MESSAGE_CLONE, /* the ends of the clone's wire have been sent */

    /* From the worker. */
    MESSAGE_HELLO,    /* platform, description */
    MESSAGE_REFUSAL,  /* text; count is the verdict */
    MESSAGE_CODE,     /* a block of the files that it has loaded */
    MESSAGE_DEPENDS,  /* text */
    MESSAGE_SCHEMA,   /* as pack_declaration() writes it */
    MESSAGE_SNAPSHOT, /* bytes */
    MESSAGE_FRAME,    /* its end: count is an enum end, and the text tells of a failure */
    MESSAGE_LOADED,   /* count is whether it was */
    MESSAGE_CLONED,   /* see `clone_id` */

    /* From an embedded game. */
    MESSAGE_ACTIVITY, /* count is the one that it begins */
    MESSAGE_SIGNAL,   /* count is the one that it is dying of */
};

/* The mode in which a game is created, and so runs. */
enum rounding {
    ROUNDING_NEAREST,
    ROUNDING_UPWARD,
    ROUNDING_DOWNWARD,
    ROUNDING_TOWARD_ZERO,
    ROUNDINGS,
};

enum step_flags {
    STEP_PILOT_DRIVES = 1 << 0,
    STEP_SAVE = 1 << 1,
};

struct message {
    uint16_t kind;
    uint16_t channel;
    uint32_t count;
    uint64_t size; /* of the payload that follows */
};

static inline struct message rows_message(const struct channel *channel, const struct rows *rows)
{
    return (struct message){MESSAGE_ROWS, channel->index, rows->count,
                            rows_size(channel, rows) + rows->blob_size};
}

/* Whether a message of rows could be one of that channel, in at most that many bytes. */
static inline bool rows_message_fits(const struct message *message, const struct channel *channel,
                                     size_t room)
{
    return message->count <= channel->max_rows &&
           message->size >= (uint64_t)message->count * channel->row_size && message->size <= room;
}

enum sleeper {
    AWAKE,
    WAITS_FOR_MESSAGES,
    WAITS_FOR_ROOM,
};

/* What the worker is doing, for the report if that is the last thing that it does. */
enum activity {
    ACTIVITY_STARTING,
    ACTIVITY_LOADING,
    ACTIVITY_CREATE,
    ACTIVITY_PILOT,
    ACTIVITY_STEP,
    ACTIVITY_SAVE,
    ACTIVITY_LOAD,
    ACTIVITY_DESTROY,
    ACTIVITY_RUN,
};

/* "in step()" */
const char *activity_place(uint32_t activity);

/* Both only grow. They are on separate cache lines, as each side writes one. */
struct ring_positions {
    alignas(CACHE_LINE) _Atomic uint64_t written;
    alignas(CACHE_LINE) _Atomic uint64_t read;
};

/* An edge is a step from one block of a game's code to the next, known by a hash. */
enum {
    EDGE_BITS = 16,
    EDGES = 1 << EDGE_BITS,
};

/* Those that the game has taken since the supervisor cleared this, which it may do while the worker
 * is idle. It stays empty, and takes no memory, unless the game was built to tell of them. */
struct edges {
    uint32_t count;
    struct first_edge {
        uint32_t frame; /* its low bits */
        uint32_t edge;
    } firsts[EDGES];
    uint8_t taken[EDGES];
};

struct wire {
    uint32_t version;
    uint32_t rounding;
    uint32_t replies_grow;      /* see ring.h */
    uint32_t has_virtual_clock; /* the worker found that out too late, and has started over */
    uint32_t lost_doorbell;     /* and so the worker has exited */
    _Atomic int32_t clone_id;   /* the process of the latest clone */
    struct probe_setup setup;   /* these two are for retick-probe alone */
    struct observations observations;
    alignas(CACHE_LINE) _Atomic uint32_t activity;
    alignas(CACHE_LINE) _Atomic uint32_t worker_sleeps;
    alignas(CACHE_LINE) _Atomic uint32_t supervisor_sleeps;

    /* That of the next frame to begin. The worker claims a frame by moving it on by one; the
     * supervisor takes frames back by moving it past them. */
    alignas(CACHE_LINE) _Atomic uint32_t ticket;

    /* The supervisor expects to ask for more at once, so the worker should not go to sleep yet. */
    _Atomic uint32_t hurried;

    struct ring_positions requests;
    struct ring_positions replies;
    uint8_t request_bytes[WIRE_REQUEST_BYTES];
    uint8_t reply_bytes[WIRE_REPLY_BYTES];
    struct edges edges;
};

/* Wakes the other side if it sleeps for that reason. Call it after committing to a ring. */
void wire_wake(_Atomic uint32_t *sleeps, enum sleeper reason, int doorbell);

/* Payloads are made of 64-bit numbers and counted texts. */
void wire_put_real(struct buffer *out, double real);
void wire_put_text(struct buffer *out, const char *text); /* takes NULL */
void wire_put_description(struct buffer *out, const struct description *description);

/* Past its end it gives zeros, and is overrun. */
struct payload {
    const uint8_t *at;
    size_t left;
    bool overrun;
};

uint64_t wire_get_number(struct payload *payload);
double wire_get_real(struct payload *payload);
char *wire_get_text(struct payload *payload); /* for the caller to free, or NULL */

/* It checks what it gets. */
bool wire_get_description(struct payload *payload, struct description *description,
                          struct error *error);

#endif
