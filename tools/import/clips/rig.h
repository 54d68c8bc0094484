/* Finds the skeleton in a scene, and restates its poses in the kit's terms: in meters, Y up, and
 * with every joint unrotated and unscaled at rest. No joint moves in the world by that. */
#ifndef IMPORT_CLIPS_RIG_H
#define IMPORT_CLIPS_RIG_H

#include <assimp/scene.h>

#include "animation/pose.h"
#include "pool.h"

struct rig {
    rtk_skeleton_joint joints[RTK_MAX_JOINTS];
    uint32_t count;

    const struct aiNode *nodes[RTK_MAX_JOINTS];
    rtk_joint_pose local_rest[RTK_MAX_JOINTS]; /* as the file has it */
    rtk_joint_pose world_rest[RTK_MAX_JOINTS];
    rtk_joint_pose above; /* of all that the root hangs from */
};

/* The joints are the nodes that are bones or are animated, those that connect them, and the empty
 * nodes below them. `units` takes the file's space to ours. The rig points into the scene. */
bool rig_from_scene(struct rig *rig, const struct aiScene *scene, rtk_joint_pose units,
                    struct pool *pool, struct error *error);

/* From a joint's pose as the file gives it. */
rtk_joint_pose rig_restate(const struct rig *rig, uint32_t joint, rtk_joint_pose local);

#endif
