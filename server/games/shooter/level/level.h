/* A level, as data: its stages, its walls, and where its enemies wait. */
#ifndef SHOOTER_LEVEL_H
#define SHOOTER_LEVEL_H

#include "body.h"
#include "terrain.h"

typedef enum stage {
    STAGE_ENTRY,
    STAGE_BENDS,
    STAGE_FIRST_BOSS,
    STAGE_FIRST_SHOP,
    STAGE_CORRIDOR,
    STAGE_FINAL_BOSS,
    STAGE_LAST_SHOP,
    STAGE_COMPLETE,
    STAGE_DEAD,
} stage;

#define STARTING_STAGE_LABELS "entry|bends|first_boss|first_shop|corridor|final_boss|last_shop"
#define STAGE_LABELS STARTING_STAGE_LABELS "|complete|dead"

typedef enum task {
    TASK_NONE,   /* the level has no such stage */
    TASK_TRAVEL, /* ends when the camera gets to the end */
    TASK_BOSS,   /* an arena; ends when the boss is dead and its cash is gone */
    TASK_SHOP,   /* ends when the ship takes its leave */
} task;

/* One body of a boss. A link or a copy hangs from the part before it. */
typedef struct boss_part {
    kind kind;
    motion motion;
    point at;      /* from the boss's X at the top of the arena */
    int32_t owner; /* a part's index */
} boss_part;

typedef struct boss {
    const boss_part *parts;
    int32_t part_count;
    int32_t depth; /* how far the camera moves in its arena */
} boss;

typedef struct stage_plan {
    task task;
    int32_t start, end; /* the camera's scroll */
    point entrance;     /* on the screen, for a game that begins here */
    int32_t patrol;     /* the wave that comes whenever the camera has long made no headway */
    const boss *boss;
    int32_t boss_x;
} stage_plan;

/* A body that waits in the level until the camera is near. On the right it is mirrored. */
typedef struct fixture {
    int32_t y, x;
    kind kind;
} fixture;

/* Enemies that come one after another from the same place. The seed picks that place, whether the
 * wave is mirrored, and a delay. */
typedef struct wave {
    kind kind;
    int32_t tape;
    int32_t count;
    int32_t interval; /* frames */
    int32_t least_x, most_x;
    bool from_behind;
} wave;

typedef struct cue {
    int32_t scroll;
    int32_t wave;
} cue;

typedef struct level {
    int32_t height;
    stage_plan stages[STAGE_COMPLETE];
    const box *walls; /* on the grid of tiles */
    int32_t wall_count;
    const fixture *fixtures; /* in the order met, as are the cues */
    int32_t fixture_count;
    const cue *cues;
    int32_t cue_count;
    const wave *waves;
    int32_t wave_count;
    const terrain *terrain; /* of its walls */
} level;

#endif
