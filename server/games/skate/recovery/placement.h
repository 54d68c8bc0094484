/* The four tests of whether a skater may come back at a point. */
#ifndef SKATE_RECOVERY_PLACEMENT_H
#define SKATE_RECOVERY_PLACEMENT_H

#include "level.h"

enum skate_rejection {
    SKATE_ACCEPTED,
    SKATE_BY_GROUND,
    SKATE_BY_EDGE,
    SKATE_BY_OCCUPANT,
    SKATE_BY_LOCATION,
    SKATE_BY_REPEAT
};
#define SKATE_REJECTION_LABELS "no|ground|edge|occupant|location|repeat"

/* Which part of the ground test fails first. */
enum skate_ground_fault {
    SKATE_GOOD_GROUND,
    SKATE_GROUND_DROP,
    SKATE_GROUND_SLOPE,
    SKATE_GROUND_EXCLUDED,
    SKATE_GROUND_BLOCKED
};
#define SKATE_GROUND_FAULT_LABELS "none|drop|slope|excluded|blocked"

typedef struct skate_verdict {
    uint8_t rejected;
    uint8_t ground_fault;
    uint8_t category; /* of the ground, if the ray found any */
} skate_verdict;

/* All four, in the order ground, edge, occupant, location. */
skate_verdict skate_test_place(const skate_level *level, uint32_t frame, rtk_vec3 point);

/* One test each. For the location test, see rtk_map_in_play_area(). */
skate_verdict skate_test_ground(const skate_level *level, rtk_vec3 point);
bool skate_is_clear_of_edges(const skate_level *level, rtk_vec3 point);
bool skate_is_unoccupied(const skate_level *level, uint32_t frame, rtk_vec3 point);

/* The two that are tried again on a checkpoint: occupant and location. */
enum skate_rejection skate_retest_place(const skate_level *level, uint32_t frame, rtk_vec3 point);

#endif
