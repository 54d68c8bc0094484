/* What the pilot is after. A mission only names a goal: it never moves the ship. */
#ifndef SHOOTER_MISSION_H
#define SHOOTER_MISSION_H

#include "navigator.h"

typedef enum goal {
    GOAL_PROGRESS,
    GOAL_STATION,
    GOAL_PICKUP,
    GOAL_SHOP,
    GOAL_BACK_OUT,
} goal;

#define GOAL_LABELS "progress|station|pickup|shop|back_out"

enum {
    PATIENCE = 400, /* frames without headway before the pilot backs out */
    BACK_OUT_FRAMES = 48,
    SHUN_FRAMES = 200,
};

/* Starts zeroed. */
typedef struct mission_memory {
    uint32_t target;  /* or 0 */
    uint32_t shunned; /* the last target that was given up */
    int32_t shun_frames;
    int32_t back_out_frames;
    int32_t stalled_frames;
    int32_t sight;  /* these two are what headway is measured by: the top of the walls seen, */
    int32_t health; /* and the health of all bosses' parts */
} mission_memory;

typedef struct mission {
    goal goal;
    uint32_t target; /* a body's id, or 0 */
    point at;        /* unless the goal is progress */
    weapon weapon;   /* of a station */
    bool pathless;   /* a source that was to be attacked has no predicted path */
} mission;

mission mission_choose(mission_memory *memory, const navigator *guide, const observation *seen,
                       const prediction *future);

/* Whether the pilot steers clear of a pickup. */
bool mission_refuses(kind pickup);

/* What to say to the shop, if the ship is there. */
order mission_order(const observation *seen);

#endif
