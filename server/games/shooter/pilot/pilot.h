/* The autopilot: predict, pick a goal, route, propose, evaluate. The winner is the input.
 *
 * It is given an observation and nothing else. This folder is compiled against ../rules alone, so
 * it cannot name the world, the level or the random numbers. It never assumes that its last
 * proposal was followed. */
#ifndef SHOOTER_PILOT_H
#define SHOOTER_PILOT_H

#include "evaluation.h"
#include "mission.h"

/* The stage that could not do its work in full. The pilot flies on, but vouches for nothing. */
typedef enum fault {
    FAULT_NONE,
    FAULT_PREDICT,
    FAULT_MISSION,
} fault;

#define FAULT_LABELS "none|predict|mission"

/* All that lasts from frame to frame: plain data, which starts zeroed. */
typedef struct pilot_memory {
    mission_memory mission;
    maneuver last_winner;
    int32_t dodge_turn;
} pilot_memory;

typedef struct decision {
    controls controls;
    mission mission;
    stick proposed; /* by the route */
    purpose winner;
    int32_t horizon;
    int32_t contact; /* frames until the winner may be hit, or NO_CONTACT */
    bool verified;   /* the winner is safe to the end of the horizon */
    fault fault;
} decision;

/* About a megabyte. */
typedef struct pilot {
    predictor method;
    pilot_memory memory;
    prediction future; /* of the last decision */
    navigator guide;
    evaluator judge;
} pilot;

/* For a pilot that is zeroed. */
void pilot_init(pilot *it, predictor method);

decision pilot_decide(pilot *it, const observation *seen);

/* Whether a memory from outside can be used without harm. */
bool pilot_memory_is_sound(const pilot_memory *memory);

#endif
