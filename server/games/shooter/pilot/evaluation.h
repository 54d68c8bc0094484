/* Flying a maneuver through the prediction: against the walls, the hazards and the ship's own fire.
 */
#ifndef SHOOTER_EVALUATION_H
#define SHOOTER_EVALUATION_H

#include "combat.h"
#include "maneuver.h"
#include "rounds.h"

enum {
    NO_CONTACT = -1
};

typedef struct verdict {
    int64_t cost;    /* any contact costs more than all else together */
    int32_t contact; /* the first frame ahead with one, or NO_CONTACT */
    bool close;      /* it comes near something that it had better not */
    stick first;
} verdict;

/* What all maneuvers of a frame share, and room to try one. */
typedef struct evaluator {
    battlefield field;
    const route *way;
    int32_t horizon;
    flight wished[MAX_HORIZON]; /* where the route alone would take the ship */

    /* For each frame, the tracks to keep away from that the ship could get near. */
    int32_t threat_count[MAX_HORIZON];
    int16_t threats[MAX_HORIZON][MAX_TRACKS];

    flight path[MAX_HORIZON];
    bool fighting; /* `fight` has begun on this path */
    combat fight;
    int32_t aimed_until[MAX_TRACKS]; /* frames of this path that an aimed shot's launch rests on */
    launch launches[MAX_TRACKS];
} evaluator;

/* The arguments must last as long as maneuvers are evaluated. */
void evaluator_prepare(evaluator *judge, const observation *seen, const prediction *future,
                       const route *way, int32_t horizon);

/* Gives up, with a cost of at least `limit`, once the maneuver cannot cost less. */
verdict evaluate(evaluator *judge, const maneuver *plan, int64_t limit);

/* Only the first frames, and only as far as the first contact. */
verdict evaluate_start(evaluator *judge, const maneuver *plan, int32_t frames);

/* What the fire is worth, in cost, along the last path that was evaluated to its end. */
int64_t evaluator_spoils(evaluator *judge);

#endif
