/* Finds the pilot's way over the map's own ground, to where it has not yet been. */
#ifndef SKATE_PILOT_PLANNER_H
#define SKATE_PILOT_PLANNER_H

#include "level.h"
#include "pilot/path.h"

#define SKATE_MEMORY_CELLS 128 /* along each side. Beyond that, the memory wraps around */
#define SKATE_MOST_SNAGS 8

/* What the pilot has learned by going there. Plain data. */
typedef struct skate_memory {
    uint8_t visited[SKATE_MEMORY_CELLS][SKATE_MEMORY_CELLS / 8]; /* a bit for each cell of 2 m */
    rtk_vec3 snags[SKATE_MOST_SNAGS];                            /* where it got stuck, as a ring */
    uint32_t snag_count;
} skate_memory;

void skate_note_visit(skate_memory *memory, rtk_vec3 point);
void skate_note_snag(skate_memory *memory, rtk_vec3 point);

/* Remembers the ground that it has measured, which saves time and changes no answer. So it is no
 * part of a snapshot. NULL if memory ran out; release it with free(). */
typedef struct skate_planner skate_planner;
skate_planner *skate_planner_new(const skate_level *level);

enum skate_plan {
    SKATE_PLANNED,
    SKATE_NO_FOOTING,  /* to set out from */
    SKATE_NOTHING_NEW, /* in reach */
    SKATE_SHUT_IN      /* nothing new, little room, and no way to the start */
};

/* Adds a stretch to the path, from a point on the ground, and notes its cells as visited.
 * `velocity` is what the skater will have there. */
enum skate_plan skate_plan_ahead(skate_planner *planner, skate_memory *memory, rtk_vec3 from,
                                 rtk_vec3 velocity, skate_path *path);

/* Whether a board can roll straight from one point of the ground to another, with room on both
 * sides and no traffic. */
bool skate_is_open_line(skate_planner *planner, rtk_vec3 from, rtk_vec3 to);

#endif
