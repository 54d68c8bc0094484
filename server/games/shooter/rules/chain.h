/* The bosses' limbs. A chain's root takes a pose, and each link goes on from its parent's arc. */
#ifndef SHOOTER_CHAIN_H
#define SHOOTER_CHAIN_H

#include "accumulator.h"
#include "arc.h"

enum {
    SWING_PHASES = 25, /* the primary chain aims anew in phase 0 */
    SWING_AIMS = 5,
    SWING_SPEEDS = 32,
    SWING_LINKS = 4, /* three segments and the main head */

    CLOCK_PERIOD = 512,

    LASH_PHASES = 48, /* the tongue is collapsed in phase 0, and rests there */
    LASH_RATE = 4,
    LASH_RELOADS = 160,

    BOB_PHASES = 48,
};

#define LASH_TIMER ((accumulator){LASH_RATE, LASH_RELOADS})

/* The poses that run on a clock. */
typedef enum sway {
    SWAY_SECONDARY,
    SWAY_TONGUE,
} sway;

/* A link's arc, from its parent's arc of the same frame. It is linear in the parent's step. */
arc chain_link(arc parent);

/* Which way the primary chain aims at a ship that is this far from its root. */
int32_t swing_aim(point offset);

/* The arc of the primary chain's root, which is at a fine point. */
arc swing_pose(point root, int32_t aim, int32_t speed, int32_t phase);

/* The arc of a clocked chain's root. A tongue is at its full length: see lash_step(). */
arc sway_pose(sway which, point root, int32_t clock);

/* The acceleration rises and falls once a period, so two clocks give each value. */
void sway_candidates(int32_t acceleration, int32_t clocks[2]);

/* The step of the tongue's arc in a phase of its lash: 0 while it is collapsed. */
int32_t lash_step(int32_t phase);

/* Where the final boss's part is in a phase of its bob; fine, as is its home. */
point bobbed(point home, int32_t phase);

#endif
