/* What the probe's two halves share: main.c stands between the host and the game's callbacks, and
 * snapshots.c calls those callbacks where the host would not. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "wire/wire.h"

extern struct probe {
    struct wire *wire;
    struct probe_setup setup;

    rtk_game game;     /* the real callbacks */
    rtk_host services; /* the real services */
    rtk_host *host;
    void *state;

    bool muted; /* what the game tells the host is dropped */

    /* While it runs ahead, to be rolled back. */
    unsigned frames_ahead;
    bool would_end;
} probe;

/* Each calls the game, in the conditions that were asked for. */
void *call_create(void);
void call_destroy(void *state);
void call_step(void);
size_t call_save(void *buffer, size_t capacity);
bool call_load(void *state, const void *buffer, size_t size);

/* Before a frame's pilot() and its step(), as named: saves and loads as the setup says. False if
 * that has ended the session. */
bool use_snapshots(enum activity next);

#endif
