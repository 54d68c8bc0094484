/* All that the files of motion hold: one skeleton, and the takes of it. */
#ifndef CLIPS_MOTION_LIBRARY_H
#define CLIPS_MOTION_LIBRARY_H

#include "take.h"

/* Zeroed is empty. */
struct footage {
    struct rig rig; /* the first file's */
    struct take *takes;
    size_t take_count;
    const void **scenes;
    size_t scene_count;
};

/* Reads BVH, glTF, or whatever else assimp does. Names live in the pool. */
bool footage_add_file(struct footage *footage, const char *path, rtk_joint_pose units,
                      struct pool *pool, struct error *error);

/* The name of a joint with children that is ever scaled more along one axis than another, or NULL.
 * That shears what hangs from it, which a pose cannot express. */
const char *footage_stretched_joint(const struct footage *footage);

void footage_free(struct footage *footage);

#endif
