/* A body: an enemy, a part of a boss, an enemy's shot or a pickup. Nothing in it is secret. */
#ifndef SHOOTER_BODY_H
#define SHOOTER_BODY_H

#include "kind.h"
#include "script.h"

enum {
    MAX_BODIES = 160,
    ID_SPACING = 10000, /* between the level's bodies: what one fires takes the ids in between */
    EXIT_MARGIN = 48,   /* around the screen */
};

typedef enum motion {
    MOTION_STRAIGHT, /* along its arc, which may have a step of 0 */
    MOTION_SCRIPT,
    MOTION_TREMBLE, /* a pixel around its home, at random */
    MOTION_BOB,
    MOTION_SWING, /* the root of the primary chain */
    MOTION_SWAY,  /* the root of the secondary chain */
    MOTION_LASH,  /* the tongue's leader */
    MOTION_LINK,  /* goes on from its parent */
    MOTION_COPY,  /* is where its parent is */
    MOTION_COUNT,
} motion;

/* The members leave no padding in a snapshot. */
typedef struct body {
    uint32_t id;
    uint32_t owner;  /* whose health it shares and with whom it dies; mostly its own id */
    uint32_t parent; /* in a chain, the body before it in the order of ids; else 0 */
    kind kind;
    motion motion;
    int32_t health;    /* 0 unless it is its own owner */
    uint16_t mirrored; /* 0 or 1 */
    uint16_t turns;    /* 1 if its hull depends on its heading */

    arc arc;
    point velocity; /* fine: how far it went in the last frame */
    point home;     /* fine: where it was put */
    script script;  /* of a spawner: its minions' */
    int32_t bob;    /* phase */
    int32_t phase;  /* of a swing or a lash */
    int32_t aim;    /* of the current swing */
    int32_t speed;

    int32_t charge; /* the byte of its gun's accumulator, or of the tongue's */
    int32_t fired;  /* rounds so far, modulo ID_SPACING - 1 */
} body;

static inline point body_position(const body *it)
{
    return point_pixels(it->arc.at);
}

static inline bool body_is_solid(const body *it)
{
    return !kind_has(it->kind, TRAIT_COLLAPSES) || it->arc.step > 0;
}

/* Half its hull, were it to take a heading. */
static inline point body_half(const body *it, int32_t heading)
{
    return it->turns ? kind_turned_half(it->kind, heading) : kinds[it->kind].half;
}

/* Just its position while it is not solid. */
box body_hull(const body *it);

/* The index of an id among bodies in the order of their ids, or -1. */
int32_t body_index(const body *bodies, int32_t count, uint32_t id);

/* The one that loses health when a bolt hits this one, or NULL if none does. */
const body *body_wounded_by(const body *hit, const body *bodies, int32_t count);

/* The id of the round that a source fires `later` rounds after its next one. */
uint32_t body_round_id(const body *source, int32_t later);

/* From a source's position to its muzzle, in pixels. */
point body_muzzle(const body *source);

/* A round as it leaves a muzzle, which is in pixels. An aimed one still needs its heading. */
body body_round(const body *source, const round_rules *round, uint32_t id, point muzzle);

/* Whether something is off the screen of every camera in a range, and not heading for it. */
bool has_left(arc path, int32_t least_scroll, int32_t most_scroll);

#endif
