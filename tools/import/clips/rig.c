#include "rig.h"

#include <assimp/cimport.h>
#include <string.h>

#include "names.h"

#define SMALLEST_SCALE 1e-9f

/* Far beyond any skeleton, and well within the stack. */
enum {
    DEEPEST_NODE = 1000
};

static bool same_name(const struct aiString *a, const struct aiString *b)
{
    return strcmp(a->data, b->data) == 0;
}

static bool is_animated(const struct aiScene *scene, const struct aiNode *node)
{
    for (unsigned i = 0; i < scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = scene->mAnimations[i];
        for (unsigned k = 0; k < animation->mNumChannels; k++) {
            if (same_name(&animation->mChannels[k]->mNodeName, &node->mName))
                return true;
        }
    }
    return false;
}

static bool is_bone(const struct aiScene *scene, const struct aiNode *node)
{
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        for (unsigned k = 0; k < mesh->mNumBones; k++) {
            if (same_name(&mesh->mBones[k]->mName, &node->mName))
                return true;
        }
    }
    return false;
}

static bool moves(const struct aiScene *scene, const struct aiNode *node)
{
    return is_animated(scene, node) || is_bone(scene, node);
}

static bool anything_moves(const struct aiScene *scene, const struct aiNode *node, int depth)
{
    if (moves(scene, node))
        return true;
    for (unsigned i = 0; depth < DEEPEST_NODE && i < node->mNumChildren; i++) {
        if (anything_moves(scene, node->mChildren[i], depth + 1))
            return true;
    }
    return false;
}

static rtk_joint_pose local_pose(const struct aiNode *node)
{
    struct aiVector3D scale, position;
    struct aiQuaternion turn;
    aiDecomposeMatrix(&node->mTransformation, &scale, &turn, &position);
    return (rtk_joint_pose){rtk_quat_normalize((rtk_quat){turn.x, turn.y, turn.z, turn.w}),
                            {position.x, position.y, position.z},
                            {scale.x, scale.y, scale.z}};
}

/* The child under which all movement is, if the node is no more than a holder for it. */
static const struct aiNode *only_moving_child(const struct aiScene *scene,
                                              const struct aiNode *node)
{
    if (moves(scene, node))
        return NULL;

    const struct aiNode *found = NULL;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!anything_moves(scene, node->mChildren[i], 0))
            continue;
        if (found)
            return NULL;
        found = node->mChildren[i];
    }
    return found;
}

static bool add_joint(struct rig *rig, const struct aiNode *node, int32_t parent, struct pool *pool,
                      struct error *error)
{
    if (rig->count == RTK_MAX_JOINTS)
        return fail(error, "the skeleton has more than %d joints", RTK_MAX_JOINTS);

    rtk_joint_pose local = local_pose(node);
    rtk_vec3 size = rtk_highest(local.scale, rtk_negate(local.scale));
    if (!(size.x > SMALLEST_SCALE && size.y > SMALLEST_SCALE && size.z > SMALLEST_SCALE))
        return fail(error, "the joint \"%s\" is scaled to nothing at rest", node->mName.data);

    uint32_t index = rig->count++;
    rig->nodes[index] = node;
    rig->local_rest[index] = local;
    rig->world_rest[index] =
        rtk_joint_compose(parent < 0 ? rig->above : rig->world_rest[parent], local);

    rtk_skeleton_joint *joint = &rig->joints[index];
    joint->name = usable_name(node->mName.data, RTK_NAMES(rig->joints, index), pool);
    joint->parent = parent;
    joint->offset = rig_restate(rig, index, local).translation;
    return true;
}

static bool add_branch(struct rig *rig, const struct aiScene *scene, const struct aiNode *node,
                       int32_t parent, struct pool *pool, struct error *error)
{
    int32_t index = (int32_t)rig->count;
    if (!add_joint(rig, node, parent, pool, error))
        return false;

    bool carries_ends = moves(scene, node);
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        bool belongs = (carries_ends && child->mNumMeshes == 0) || anything_moves(scene, child, 0);
        if (belongs && !add_branch(rig, scene, child, index, pool, error))
            return false;
    }
    return true;
}

bool rig_from_scene(struct rig *rig, const struct aiScene *scene, rtk_joint_pose units,
                    struct pool *pool, struct error *error)
{
    const struct aiNode *root = scene->mRootNode;
    if (!root || !anything_moves(scene, root, 0))
        return fail(error, "it has no skeleton: no node is a bone, and none is animated");

    rig->count = 0;
    rig->above = units;
    for (const struct aiNode *below; (below = only_moving_child(scene, root)); root = below)
        rig->above = rtk_joint_compose(rig->above, local_pose(root));

    if (!add_branch(rig, scene, root, -1, pool, error))
        return false;
    for (uint32_t i = 0; i < rig->count; i++)
        rig->joints[i].opposite = opposite_by_name(RTK_NAMES(rig->joints, rig->count), i);
    return true;
}

rtk_joint_pose rig_restate(const struct rig *rig, uint32_t joint, rtk_joint_pose local)
{
    int32_t parent = rig->joints[joint].parent;
    rtk_joint_pose outer = rig->above;
    if (parent >= 0) {
        outer = rig->world_rest[parent];
        outer.translation = RTK_ZERO;
    }

    rtk_joint_pose pose = rtk_joint_compose(outer, local);
    rtk_quat from_rest = rtk_quat_inverse(rig->world_rest[joint].rotation);
    rtk_vec3 rest = rig->local_rest[joint].scale;
    pose.rotation = rtk_quat_normalize(rtk_quat_multiply(pose.rotation, from_rest));
    pose.scale = (rtk_vec3){local.scale.x / rest.x, local.scale.y / rest.y, local.scale.z / rest.z};
    return pose;
}
