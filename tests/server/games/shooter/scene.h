/* A world and a pilot in which a test arranges the bodies itself. */
#ifndef TESTS_SHOOTER_SCENE_H
#define TESTS_SHOOTER_SCENE_H

#include "level/file.h"
#include "pilot/pilot.h"
#include "world/world.h"

enum {
    SCENE_SCROLL = 1000
};

typedef struct scene {
    level_file file;
    world world;
    observation seen;
    pilot pilot;
} scene;

/* Open space with no walls and no waves. The camera is at SCENE_SCROLL and drifts. The ship, which
 * has the center gun, is at (160, 150) on the screen. Free a scene with free(). */
scene *scene_open(void);

/* The same in an arena where the camera cannot move, and the stage never ends. */
scene *scene_still(void);

/* A boss of the real level, with no patrols. */
scene *scene_boss(stage which, uint64_t seed);

/* A game on a level, with seed 1. */
scene *scene_of_text(const char *text, stage first);

/* Places are on the screen. A gun starts with an empty accumulator. Returns the id. */
uint32_t scene_add(scene *it, kind which, int32_t x, int32_t y);
void scene_add_wall(scene *it, box on_screen);
void scene_put_ship(scene *it, int32_t x, int32_t y);

/* Each lasts until the next step, and is NULL if there is none. */
body *scene_body(scene *it, uint32_t id);
body *scene_first(scene *it, kind which);
const track *scene_track(const scene *it, uint32_t id);

/* Observes and decides, but does not step. */
decision scene_decide(scene *it);

void scene_step(scene *it, stick held, bool fire);

/* One frame with the pilot in charge. */
decision scene_fly(scene *it);

/* How many of the last frame's events have a type. */
int scene_events(const scene *it, event_type type);

/* Kills whatever guards the boss's heart. */
void scene_kill_guards(scene *it);

#endif
