/* What host.c, which runs the frames, shares with services.c, which answers the game. */
#ifndef HOST_HOST_PRIVATE_H
#define HOST_HOST_PRIVATE_H

#include "host.h"

enum callback {
    IN_NO_CALLBACK,
    IN_CREATE,
    IN_PILOT,
    IN_STEP,
};

struct host_channel {
    struct table current; /* in force */
    struct table next;    /* being published or given */
    bool touched;         /* `next` is to replace `current` */
    bool unrepaired;      /* `next` awaits layout_repair() */
    struct layout layout; /* of a declared channel */
    struct buffer native; /* of an input: `current` as the game's structs */
    bool native_is_stale;
};

struct host {
    rtk_host services; /* first, so that the game's pointer is ours */
    struct host_setup setup;
    struct host_state state;
    enum callback callback;
    struct fiber *loop;     /* of a game that has run() */
    size_t published_bytes; /* in this frame, so that too many are refused before they are copied */
    size_t room;            /* for fresh rows in this frame, wherever they come from */

    struct host_channel *channels;
    struct rows *rows;
    struct channel_list touched[CHANNEL_KINDS];
    bool pilot_drove; /* in the frame before */
    struct table spare;
    struct buffer order;
};

/* Says that the channel's `next` rows are to replace its present ones. */
static inline void host_touch(struct host *host, uint32_t channel)
{
    if (host->channels[channel].touched)
        return;

    struct channel_list *list = &host->touched[host->state.schema.channels[channel].kind];
    list->items[list->count++] = (uint16_t)channel;
    host->channels[channel].touched = true;
}

rtk_host host_services(uint64_t seed);

/* Ends the session with an error, unless another has already. */
void host_fail(struct host *host, const struct error *error);

/* For a rule of game.h that the game broke. */
#define BREACH(host, ...)                                \
    do {                                                 \
        struct error breach;                             \
        error_set(&breach, VERDICT_FAILED, __VA_ARGS__); \
        host_fail(host, &breach);                        \
    } while (0)

static inline const char *host_start_place(const struct host *host)
{
    return host->setup.game->run ? "before the first yield()" : "in create()";
}

#endif
