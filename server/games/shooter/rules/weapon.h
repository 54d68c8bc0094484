/* The ship's weapons, and the bolts that they fire. */
#ifndef SHOOTER_WEAPON_H
#define SHOOTER_WEAPON_H

#include "flight.h"
#include "kind.h"

typedef enum weapon {
    WEAPON_CENTER,
    WEAPON_WINGS,
    WEAPON_SIDE,
    WEAPON_REAR,
    WEAPON_LASER,
    WEAPON_COUNT,
} weapon;

#define WEAPON_LABELS "center|wings|side|rear|laser"
#define WEAPON_BIT(which) (UINT32_C(1) << (which))

enum {
    MAX_BARRELS = 2,
    MAX_BOLTS = 32,
    BOLT_MARGIN = 16, /* how far a bolt flies past the screen */
};

typedef struct barrel {
    point offset;   /* from the ship */
    point velocity; /* pixels a frame */
} barrel;

typedef struct weapon_rules {
    int32_t reload; /* frames from one bolt to the next */
    int32_t wound;
    point half; /* of a bolt's hull */
    int32_t barrel_count;
    barrel barrels[MAX_BARRELS];
} weapon_rules;

extern const weapon_rules weapons[WEAPON_COUNT];

typedef struct bolt {
    weapon weapon;
    int32_t barrel;
    point at;
} bolt;

typedef struct arsenal {
    uint32_t mounts;    /* the weapons that this ship can carry, as WEAPON_BITs */
    uint32_t installed; /* those that it does */
    int32_t reloading[WEAPON_COUNT];
    int32_t bolt_count;
    bolt bolts[MAX_BOLTS]; /* oldest first */
} arsenal;

static inline bool arsenal_has(const arsenal *arms, weapon which)
{
    return arms->installed & WEAPON_BIT(which);
}

static inline box bolt_hull(const bolt *it)
{
    return box_around(it->at, weapons[it->weapon].half);
}

/* The weapon that a pickup holds, or WEAPON_COUNT. */
weapon weapon_in(kind pickup);

/* Whether the ship has a mount for a weapon, and lacks the weapon. */
bool arsenal_can_take(const arsenal *arms, weapon which);

/* Side shot and rear shot share a mount, so each displaces the other. */
void arsenal_install(arsenal *arms, weapon which);

/* One frame: the bolts fly on, and if the trigger is held, each loaded weapon fires. */
void arsenal_advance(arsenal *arms, flight ship, bool trigger);

/* The most that the bolts in flight and some weapons, as WEAPON_BITs, can wound in so many frames.
 */
int32_t arsenal_most_wounds(const arsenal *arms, uint32_t firing, int32_t frames);

void arsenal_remove_bolt(arsenal *arms, int32_t index);

#endif
