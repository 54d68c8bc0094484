/* A skater's world on a small map that the test lays out itself. */
#ifndef TESTS_SKATE_RIG_H
#define TESTS_SKATE_RIG_H

#include "map/draft.h"
#include "test.h"
#include "world.h"

typedef struct rig {
    rtk_draft draft;
    skate_level level;
    skate_world world;
    skate_decisions decisions;
    const skate_publication *seen; /* the world's */
} rig;

/* With the default rules, no crowd and no triangles. Lay out the map, then call rig_start(). */
rig *rig_new(void);
void rig_free(rig *test);

void rig_floor(rig *test, float min_x, float min_z, float max_x, float max_z, float y,
               uint8_t category);

/* A strip 40 m wide, along X, between two points of a side view. */
void rig_strip(rig *test, float from_z, float from_y, float to_z, float to_y);

void rig_play_area(rig *test, float min_x, float min_z, float max_x, float max_z, float y);

/* Someone who stands still. */
void rig_occupant(rig *test, rtk_vec3 position, bool vehicle);

void rig_start(rig *test, rtk_vec3 position, float heading);

/* Both started: on a floor 400 m across, at the origin; and in the built-in park. */
rig *rig_on_flat(uint8_t category);
rig *rig_in_park(const char *location);

/* Sets the velocity of the board, as if it had been ridden there. */
void rig_throw(rig *test, rtk_vec3 velocity);

void rig_run(rig *test, skate_controls controls, int frames);
void rig_command(rig *test, enum skate_action action);

/* Returns the frames that it took, or fails the test after 20 s. */
int rig_run_until(rig *test, skate_controls controls, enum skate_state state);

#define IDLE ((skate_controls){0})
#define PUSHING ((skate_controls){.push = 1})

#endif
