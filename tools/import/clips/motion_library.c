#include "motion_library.h"

#include <assimp/cimport.h>
#include <string.h>

#include "names.h"
#include "tools/import/scene.h"

/* assimp's name for the one animation of a BVH file. */
#define BVH_MOTION "Motion"

#define UNEVEN_SHARE 1e-3f

static const char *name_take(const struct footage *footage, const char *own_name, const char *path,
                             struct pool *pool)
{
    rtk_names taken = RTK_NAMES(footage->takes, (uint32_t)footage->take_count);
    if (*own_name && strcmp(own_name, BVH_MOTION) != 0)
        return usable_name(own_name, taken, pool);

    const char *file = basename(path);
    const char *dot = strrchr(file, '.');
    char *stem = copy_span(file, dot ? (size_t)(dot - file) : strlen(file));
    const char *name = usable_name(stem, taken, pool);
    free(stem);
    return name;
}

static bool add_takes(struct footage *footage, const struct aiScene *scene, const char *path,
                      struct pool *pool, struct error *error)
{
    for (unsigned i = 0; i < scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = scene->mAnimations[i];
        if (animation->mNumChannels == 0)
            continue; /* it only morphs a mesh */
        if (footage->take_count == RTK_MAX_CLIPS)
            return fail(error, "there are more than %d animations", RTK_MAX_CLIPS);

        const char *name = name_take(footage, animation->mName.data, path, pool);
        struct take *take = APPEND(footage->takes, footage->take_count);
        take->name = name;
        if (!take_open(take, animation, &footage->rig, error))
            return false;
    }
    return true;
}

bool footage_add_file(struct footage *footage, const char *path, rtk_joint_pose units,
                      struct pool *pool, struct error *error)
{
    const struct aiScene *scene = open_scene(path, error);
    if (!scene)
        return false;
    *APPEND(footage->scenes, footage->scene_count) = scene;

    if (footage->scene_count == 1 && !rig_from_scene(&footage->rig, scene, units, pool, error))
        return fail_in(error, "%s", path);
    return add_takes(footage, scene, path, pool, error) || fail_in(error, "%s", path);
}

static bool is_uneven(float x, float y, float z)
{
    return fabsf(x - y) + fabsf(x - z) > UNEVEN_SHARE * fabsf(x);
}

static bool is_stretched(const struct footage *footage, uint32_t joint)
{
    rtk_vec3 rest = footage->rig.world_rest[joint].scale;
    bool stretched = is_uneven(rest.x, rest.y, rest.z);
    for (size_t i = 0; i < footage->take_count; i++) {
        const struct aiNodeAnim *track = footage->takes[i].tracks[joint];
        for (unsigned key = 0; track && key < track->mNumScalingKeys; key++) {
            struct aiVector3D scale = track->mScalingKeys[key].mValue;
            stretched |= is_uneven(scale.x, scale.y, scale.z);
        }
    }
    return stretched;
}

const char *footage_stretched_joint(const struct footage *footage)
{
    for (uint32_t i = 1; i < footage->rig.count; i++) {
        int32_t parent = footage->rig.joints[i].parent;
        if (is_stretched(footage, (uint32_t)parent))
            return footage->rig.joints[parent].name;
    }
    return NULL;
}

void footage_free(struct footage *footage)
{
    for (size_t i = 0; i < footage->scene_count; i++)
        aiReleaseImport(footage->scenes[i]);
    free(footage->scenes);
    free(footage->takes);
}
