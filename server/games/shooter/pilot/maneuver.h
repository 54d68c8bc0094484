/* A way to fly the next frames, and the ones that the pilot proposes. */
#ifndef SHOOTER_MANEUVER_H
#define SHOOTER_MANEUVER_H

#include "prediction.h"
#include "route.h"

typedef enum purpose {
    PURPOSE_ROUTE,
    PURPOSE_ATTACK,
    PURPOSE_DODGE,
} purpose;

#define PURPOSE_LABELS "route|attack|dodge"

enum {
    MAX_ATTACKS = 2,
    DODGE_MOVES = 8,
    MAX_DODGES = 64,
    STICKS = 9,
};

typedef struct move {
    stick stick;
    int32_t frames;
} move;

/* An attack keeps to its lane for a while, and a dodge makes its moves. Then each takes the route.
 */
typedef struct maneuver {
    purpose purpose;
    int32_t lane;
    move moves[DODGE_MOVES]; /* up to the first of no frames */
} maneuver;

extern const stick every_stick[STICKS];

/* The stick in the frame `ahead`, where the ship is then. */
stick maneuver_stick(const maneuver *plan, const route *way, flight from, int32_t ahead);

/* What is left of a dodge after one frame. */
maneuver maneuver_rest(maneuver plan);

/* Each returns how many it wrote. */
int32_t propose_attacks(const observation *seen, const prediction *future, uint32_t mission_target,
                        maneuver attacks[MAX_ATTACKS]);
int32_t propose_dodges(maneuver dodges[MAX_DODGES]);

#endif
