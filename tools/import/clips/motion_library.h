/* All that the files of motion hold: one skeleton, and the motions of it. */
#ifndef CLIPS_MOTION_LIBRARY_H
#define CLIPS_MOTION_LIBRARY_H

#include "motion.h"

/* What --scale and --up say. What they leave unsaid comes from an FBX file itself. */
struct motion_units {
    rtk_joint_pose transform;
    bool scale_is_stated;
    bool up_is_stated;
};

/* Zeroed is empty. */
struct motion_library {
    struct rig rig; /* the first file's */
    struct motion *motions;
    size_t motion_count;
    float scale; /* meters for each of the first file's units */
    const void **scenes;
    size_t scene_count;
};

/* Reads BVH, glTF, or whatever else assimp does. Names live in the pool. */
bool motion_library_add_file(struct motion_library *library, const char *path,
                             struct motion_units units, struct pool *pool, struct error *error);

/* From the lowest joint to the highest, as the motions pose them when they stand tall. The rest
 * pose may lie on its side, or have every joint at the origin. */
float motion_library_height(const struct motion_library *library);

/* The name of a joint with children that is ever scaled more along one axis than another, or NULL.
 * That shears what hangs from it, which a pose cannot express. */
const char *motion_library_stretched_joint(const struct motion_library *library);

void motion_library_free(struct motion_library *library);

#endif
