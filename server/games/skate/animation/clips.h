/* The sketches of the built-in clips, and the blend space of the bump reaction. */
#ifndef SKATE_ANIMATION_CLIPS_H
#define SKATE_ANIMATION_CLIPS_H

#include "animation/sketch.h"
#include "animation/source.h"

/* Shorthand for the tables of key poses and motions. */
/* clang-format off */
#define ON_DECK(x, z, degrees) {{(x), SKATE_ANKLE_HEIGHT, (z)}, .heading = (degrees), .contact = 1}
#define KEYS(...) RTK_LIST(skate_key, __VA_ARGS__)
#define AT(phase, key_pose) {(phase), &(key_pose), .lean_share = 1}
#define SWAPPED_AT(phase, key_pose) {(phase), &(key_pose), .lean_share = 1, .other_side = true}
/* clang-format on */

typedef struct skate_sketches {
    const skate_sketch *items;
    uint32_t count;
} skate_sketches;

extern const skate_sketches skate_board_sketches;
extern const skate_sketches skate_foot_sketches;

enum {
    SKATE_BUMP_LAYER_POINTS = 13,
    SKATE_BUMP_CLIPS = 2 * SKATE_BUMP_LAYER_POINTS,
    SKATE_BUMP_TETRAHEDRA = 48,
};

typedef struct skate_bump_space {
    char names[SKATE_BUMP_CLIPS][RTK_MAX_NAME_LENGTH + 1];
    skate_sketch sketches[SKATE_BUMP_CLIPS];
    rtk_child_source children[SKATE_BUMP_CLIPS];
    rtk_simplex_source simplices[SKATE_BUMP_TETRAHEDRA];
    rtk_tree_source tree; /* points into the members above */
} skate_bump_space;

void skate_bump_space_lay_out(skate_bump_space *space);

#endif
