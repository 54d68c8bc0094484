#include "motion_library.h"

#include <assimp/cimport.h>
#include <string.h>

#include "names.h"
#include "tools/import/fbx.h"
#include "tools/import/scene.h"

/* assimp's name for the one animation of a BVH file. */
#define BVH_MOTION "Motion"

#define UNEVEN_SHARE 1e-3f

static const char *name_motion(const struct motion_library *library, const char *own_name,
                               const char *path, struct pool *pool)
{
    rtk_names taken = RTK_NAMES(library->motions, (uint32_t)library->motion_count);
    if (*own_name && strcmp(own_name, BVH_MOTION) != 0)
        return usable_name(own_name, taken, pool);

    const char *file = basename(path);
    const char *dot = strrchr(file, '.');
    char *stem = copy_span(file, dot ? (size_t)(dot - file) : strlen(file));
    const char *name = usable_name(stem, taken, pool);
    free(stem);
    return name;
}

static bool add_motions(struct motion_library *library, const struct aiScene *scene,
                        const char *path, struct pool *pool, struct error *error)
{
    for (unsigned i = 0; i < scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = scene->mAnimations[i];
        if (animation->mNumChannels == 0)
            continue; /* it only morphs a mesh */
        if (library->motion_count == RTK_MAX_CLIPS)
            return fail(error, "there are more than %d animations", RTK_MAX_CLIPS);

        const char *name = name_motion(library, animation->mName.data, path, pool);
        struct motion *motion = APPEND(library->motions, library->motion_count);
        motion->name = name;
        if (!motion_open(motion, animation, &library->rig, error))
            return false;
    }
    return true;
}

bool motion_library_add_file(struct motion_library *library, const char *path,
                             struct motion_units units, struct pool *pool, struct error *error)
{
    const struct aiScene *scene = open_scene(path, error);
    if (!scene)
        return false;
    *APPEND(library->scenes, library->scene_count) = scene;

    if (library->scene_count == 1) {
        library->scale = units.transform.scale.x *
                         fbx_set_root(scene, units.scale_is_stated, units.up_is_stated);
        if (!rig_from_scene(&library->rig, scene, units.transform, pool, error))
            return fail_in(error, "%s", path);
    }
    return add_motions(library, scene, path, pool, error) || fail_in(error, "%s", path);
}

float motion_library_height(const struct motion_library *library)
{
    float tallest = 0;
    for (size_t i = 0; i < library->motion_count; i++)
        tallest = rtk_maxf(tallest, motion_height(&library->motions[i], &library->rig));
    return tallest;
}

static bool is_uneven(float x, float y, float z)
{
    return fabsf(x - y) + fabsf(x - z) > UNEVEN_SHARE * fabsf(x);
}

static bool is_stretched(const struct motion_library *library, uint32_t joint)
{
    rtk_vec3 rest = library->rig.world_rest[joint].scale;
    bool stretched = is_uneven(rest.x, rest.y, rest.z);
    for (size_t i = 0; i < library->motion_count; i++) {
        const struct aiNodeAnim *track = library->motions[i].tracks[joint];
        for (unsigned key = 0; track && key < track->mNumScalingKeys; key++) {
            struct aiVector3D scale = track->mScalingKeys[key].mValue;
            stretched |= is_uneven(scale.x, scale.y, scale.z);
        }
    }
    return stretched;
}

const char *motion_library_stretched_joint(const struct motion_library *library)
{
    for (uint32_t i = 1; i < library->rig.count; i++) {
        int32_t parent = library->rig.joints[i].parent;
        if (is_stretched(library, (uint32_t)parent))
            return library->rig.joints[parent].name;
    }
    return NULL;
}

void motion_library_free(struct motion_library *library)
{
    for (size_t i = 0; i < library->scene_count; i++)
        aiReleaseImport(library->scenes[i]);
    free(library->scenes);
    free(library->motions);
}
