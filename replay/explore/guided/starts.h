/* The traces that a search begins from. Only their seeds, settings and inputs are of use, so they
 * may be those of another build. A new game is a trace of frame 0. */
#ifndef GUIDED_STARTS_H
#define GUIDED_STARTS_H

#include "cells.h"
#include "replay/cover/features.h"
#include "replay/suite/job.h"

/* What the starts with the same settings share. */
struct level {
    uint64_t id;
    struct schema schema;
    bool rewinds;          /* going back takes no new process */
    struct table *opening; /* for each channel, its rows in frame 0 */
    struct features features;
    struct cells cells;
};

struct start {
    struct job job;
    struct level *level;
    uint64_t id; /* of its level and seed: a snapshot fits each session that has the same */
    bool pilot;
    bool is_kept; /* it lies among the traces that searches have kept */
};

/* The suite has the module, the launch and the settings for all. */
struct starts {
    struct suite *suite;
    const struct wishes *wishes;
    const char *game;
    bool pilot;

    struct level **levels;
    size_t level_count;
};

enum admission {
    ADMITTED,
    PASSED_OVER, /* as it is about another game, or another level */
    REFUSED,
};

/* Unless it `may_add_level`, the trace must have the settings of one that was admitted before. */
enum admission start_open(struct start **start, struct starts *starts,
                          const struct suite_entry *entry, bool may_add_level, struct error *error);
void start_close(struct start *start);
void starts_free(struct starts *starts);

/* A new session at frame 0. Close the playback in any case. Any thread may call these. */
bool start_play(struct start *start, struct playback *playback, struct error *error);

/* The session alone, which is the caller's. */
struct session *start_session(struct start *start, struct error *error);

#endif
