/* The game's whole state, secrets included, and the frame that advances it. */
#ifndef SHOOTER_WORLD_H
#define SHOOTER_WORLD_H

#include "level.h"
#include "observation.h"

#include <retick/random.h>

enum {
    MAX_ARRIVALS = 4,
    MAX_EVENTS = 2 * MAX_BODIES, /* a body may be both touched and removed in a frame */
};

typedef enum loadout {
    LOADOUT_CENTER,
    LOADOUT_FORWARD, /* the center gun, on a ship with no mount for a side or rear shot */
    LOADOUT_REAR,
    LOADOUT_FULL,
} loadout;

#define LOADOUT_LABELS "center|forward|rear|full"

/* A wave that is still coming in. */
typedef struct arrival {
    int32_t wave;
    int32_t left; /* 0 if this slot is free */
    int32_t wait;
    int32_t x;
    uint32_t mirrored;
} arrival;

/* Plain data without padding or pointers: a snapshot is a copy. */
typedef struct world_state {
    rtk_random waves, reloads, aims;
    int32_t clock; /* the bosses' */

    stage stage;
    stage boss_stage; /* the last one whose boss has been put in the level */
    int32_t furthest; /* the least scroll so far */
    int32_t idle;     /* frames since the camera got further, or since the last patrol */
    int32_t next_fixture, next_cue;
    arrival arrivals[MAX_ARRIVALS];

    ship ship;
    int32_t grace; /* frames until a boss's touch hurts again */

    uint32_t last_id;
    int32_t body_count;
    body bodies[MAX_BODIES]; /* in the order of their ids */
} world_state;

typedef enum event_type {
    EVENT_DAMAGE,
    EVENT_HEALING,
    EVENT_KILLED,
    EVENT_RAMMED, /* spent on the ship */
    EVENT_LEFT,
    EVENT_COLLECTED,
    EVENT_MISSED,
    EVENT_BOUGHT,
} event_type;

typedef struct event {
    event_type type;
    uint32_t id;
    kind kind;
    int32_t amount; /* shields or cash */
} event;

typedef struct world {
    const level *level;
    revision revision;
    world_state now;
    int32_t event_count;
    event events[MAX_EVENTS]; /* of the last frame */
} world;

typedef struct world_setup {
    uint64_t seed;
    stage first; /* one that the level has */
    loadout arms;
    revision revision;
} world_setup;

/* The level must outlive the world. */
void world_start(world *it, const level *plan, world_setup setup);

/* Does nothing once the game is over. */
void world_step(world *it, controls held);

static inline bool world_is_over(const world *it)
{
    return it->now.stage >= STAGE_COMPLETE;
}

/* For a game that is not over. */
void world_observe(const world *it, observation *seen);

/* Whether a state from outside can be stepped and observed without harm. */
bool world_state_is_sound(const world_state *state, const level *plan);

#endif
