/* What each kind of body is: its hull, its health, its gun and the harm that it does. */
#ifndef SHOOTER_KIND_H
#define SHOOTER_KIND_H

#include "accumulator.h"
#include "arc.h"

typedef enum kind {
    KIND_SHOT,
    KIND_SCRIPTED,
    KIND_GUNSHIP,
    KIND_SWARM,
    KIND_PAIR,
    KIND_EDGE_GUN,
    KIND_SPAWNER,
    KIND_MINION,
    KIND_WALL_SHOOTER,
    KIND_MINE,
    KIND_ROOT,
    KIND_SEGMENT,
    KIND_MAIN_HEAD,
    KIND_FACE,
    KIND_FIXED_HEAD,
    KIND_LINK,
    KIND_SECONDARY_HEAD,
    KIND_EYE,
    KIND_DEAD_EYE,
    KIND_MOUTH,
    KIND_TONGUE,
    KIND_TAIL,
    KIND_WINGS,
    KIND_SIDE_SHOT,
    KIND_REAR_SHOT,
    KIND_LASER,
    KIND_HEALTH,
    KIND_CASH,
    KIND_SHOP,
    KIND_COUNT,
} kind;

#define KIND_LABELS                                                                            \
    "shot|scripted|gunship|swarm|pair|edge_gun|spawner|minion|wall_shooter|mine|root|segment|" \
    "main_head|face|fixed_head|link|secondary_head|eye|dead_eye|mouth|tongue|tail|wings|"      \
    "side_shot|rear_shot|laser|health|cash|shop"

enum trait {
    TRAIT_BLOCKS = 1 << 0,    /* stops the ship's bolts */
    TRAIT_WOUNDED = 1 << 1,   /* a bolt that it stops takes from its owner's health */
    TRAIT_BOSS = 1 << 2,      /* never leaves, and outlives a collision with the ship */
    TRAIT_GUARD = 1 << 3,     /* while one lives, whatever is TRAIT_GUARDED takes no wound */
    TRAIT_GUARDED = 1 << 4,   /* a boss's heart: the fight ends with it */
    TRAIT_COLLAPSES = 1 << 5, /* has no hull while its arc's step is 0 */
    TRAIT_REMAINS = 1 << 6,   /* becomes a dead eye when it is killed */
    TRAIT_PICKUP = 1 << 7,
    TRAIT_TURNS = 1 << 8, /* is longer than it is wide, so its hull depends on its heading */
};

enum {
    SHOT_HARM = 4,
    BODY_HARM = 8,
    MAX_ROUNDS = 8,
    AIM_SPREAD = 1, /* an aimed shot is off by up to this many compass points, at random */
};

/* One thing that a gun makes: a shot, or a minion, which follows the tape that its source names. */
typedef struct round_rules {
    kind kind;
    bool aimed;
    int32_t heading; /* unless aimed */
    int32_t speed;   /* pixels a frame */
} round_rules;

/* As mounted on the left; a mirrored body swaps left and right. */
typedef struct gun {
    accumulator timer;
    point muzzle;
    int32_t round_count; /* all fired at once */
    round_rules rounds[MAX_ROUNDS];
} gun;

typedef struct kind_rules {
    point half;   /* of the hull */
    int32_t harm; /* shields that a touch costs; whatever has any is a hazard */
    int32_t health;
    uint32_t traits;
    int32_t coins;  /* dropped when it is killed */
    const gun *gun; /* or NULL */
} kind_rules;

extern const kind_rules kinds[KIND_COUNT];

/* Half the hull of a kind that turns: the box around it, at the nearest sixteenth of a turn. */
point kind_turned_half(kind which, int32_t heading);

static inline bool kind_has(kind which, enum trait trait)
{
    return kinds[which].traits & trait;
}

#endif
