/* The places where the skater has lately been safe, and which of them is best to go back to. */
#ifndef SKATE_RECOVERY_HISTORY_H
#define SKATE_RECOVERY_HISTORY_H

#include "publication.h"
#include "rules.h"

#define SKATE_HISTORY_SIZE 32

typedef struct skate_checkpoint {
    int32_t id; /* counts up from 0, and is never used again */
    skate_reply place;
    uint8_t category;
    uint8_t unused[3]; /* as padding, it would bring bytes of the stack into snapshots */
    int32_t score;
} skate_checkpoint;

/* A zeroed history is an empty one. */
typedef struct skate_history {
    skate_checkpoint entries[SKATE_HISTORY_SIZE]; /* the oldest first */
    uint32_t count;
    int32_t next_id;
} skate_history;

/* Gives the entry its id, drops the oldest if there is no room, and returns it as stored. */
skate_checkpoint skate_history_add(skate_history *history, skate_checkpoint entry);

bool skate_history_has_near(const skate_history *history, rtk_vec3 point, float distance);

/* The newest entry has the age 0. */
int32_t skate_rank(const skate_rules *rules, int32_t score, int32_t age);

/* Removes the entry of highest rank, the newer on a tie. False if there is none. */
bool skate_history_take_best(skate_history *history, const skate_rules *rules,
                             skate_checkpoint *best, int32_t *rank);

#endif
