#include "level.h"

#include <assimp/camera.h>
#include <assimp/cimport.h>
#include <assimp/light.h>
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "core/nearest.h"
#include "fbx.h"
#include "geometry.h"
#include "scene.h"

#define STEEPEST_FORWARD 0.999 /* Y of a locator's unit +Z, past which it gives no heading */

#define SMALLEST_LIKELY_LEVEL 3.0f /* m across */
#define LARGE_LEVEL 500.0f
#define LARGEST_LIKELY_DETAIL 10.0f /* m, the geometric mean of the triangles' sizes */
#define FEWEST_TO_JUDGE 10          /* triangles */
#define FACING 0.95f
#define SIDEWAYS_FACTOR 2

bool is_start_name(const char *name)
{
    return strcasecmp(name, "start") == 0 || strcasecmp(name, "spawn") == 0;
}

static bool is_camera_or_light(const struct aiScene *scene, const char *name)
{
    for (unsigned i = 0; i < scene->mNumCameras; i++) {
        if (strcmp(scene->mCameras[i]->mName.data, name) == 0)
            return true;
    }
    for (unsigned i = 0; i < scene->mNumLights; i++) {
        if (strcmp(scene->mLights[i]->mName.data, name) == 0)
            return true;
    }
    return false;
}

static bool is_location(const struct aiScene *scene, const struct aiNode *node, bool is_obj)
{
    const char *name = node->mName.data;
    bool unnamed = name[0] == '\0' || fnmatch("nodes[[_][0-9]*", name, 0) == 0;
    bool empty = node->mNumMeshes == 0 && node->mNumChildren == 0;
    return is_start_name(name) ||
           (empty && !unnamed && !is_obj && !is_camera_or_light(scene, name));
}

/* In a level with Z up, a locator that was not turned has +Z pointing at the sky. Its forward is
 * then -Y, which is what becomes +Z. */
static float heading_of_part(const struct part *part)
{
    double forward[3];
    place_vector(&part->placement, (struct aiVector3D){0, 0, 1}, 0, forward);
    if (fabs(forward[1]) > STEEPEST_FORWARD * hypot(hypot(forward[0], forward[2]), forward[1]))
        place_vector(&part->placement, (struct aiVector3D){0, forward[1] > 0 ? -1 : 1, 0}, 0,
                     forward);
    return (float)rtk_atan2(forward[0] + 0.0, forward[2] + 0.0);
}

/* A group in an OBJ has no place but that of its vertices: the middle of their top. */
static rtk_vec3 position_of_part(const struct aiScene *scene, const struct level *level,
                                 const struct part *part, bool is_obj)
{
    if (!is_obj || part->node->mNumMeshes == 0)
        return place_point(level, part, (struct aiVector3D){0, 0, 0});

    const struct aiMesh *mesh = scene->mMeshes[part->node->mMeshes[0]];
    rtk_box box = RTK_EMPTY_BOX;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        box = rtk_box_include(box, place_point(level, part, mesh->mVertices[i]));
    return (rtk_vec3){rtk_box_center(box).x, box.max.y, rtk_box_center(box).z};
}

static bool add_locations(const struct aiScene *scene, const struct parts *parts, bool is_obj,
                          struct level *level, rtk_draft *draft, struct error *error)
{
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        if (!is_location(scene, part->node, is_obj))
            continue;
        if (draft->map.location_count == RTK_MAP_MOST_LOCATIONS)
            return fail(error, "it has over %d locations (empty nodes)", RTK_MAP_MOST_LOCATIONS);

        const char *name = part->node->mName.data;
        rtk_vec3 position = position_of_part(scene, level, part, is_obj);
        float heading = heading_of_part(part);
        if (rtk_map_can_hold(position) && isfinite(heading))
            rtk_draft_location(draft, name, position, heading);
        else
            texts_add(&level->warnings, "the location '%s' is out of reach, and was left out",
                      name);
    }
    return true;
}

static bool check_selectors(const struct level_options *options, const struct parts *parts,
                            struct level *level, struct error *error)
{
    for (size_t i = 0; i < options->selector_count; i++) {
        const struct selector *selector = &options->selectors[i];
        if (selector->matched)
            continue;
        if (selector->purpose == SELECT_SURFACE || selector->purpose == SELECT_GROUPS) {
            texts_add(&level->warnings, "--%s '%s' matches no node",
                      selector->purpose == SELECT_SURFACE ? "surface" : "collides-with",
                      selector->glob);
            continue;
        }

        struct nearest nearest = {.typed = selector->glob};
        for (size_t j = 0; j < parts->count; j++)
            nearest_offer(&nearest, parts->items[j].node->mName.data);
        error_set(error, VERDICT_ERROR, "--%s '%s' matches no node",
                  selector->purpose == SELECT_COLLISION ? "collision" : "play-area",
                  selector->glob);
        return nearest_suggest(&nearest, error);
    }
    return true;
}

/* Nothing in most files says what their units are, so this can only be a guess. */
static void doubt_units(struct level *level)
{
    const rtk_mesh *world = &level->map.world;
    double log_sizes = 0;
    double facing_y = 0;
    double facing_z = 0;
    for (uint32_t face = 0; face < world->face_count; face++) {
        rtk_triangle triangle = rtk_mesh_triangle(world, face);
        rtk_vec3 cross = rtk_triangle_cross(&triangle);
        float area = rtk_length(cross);
        log_sizes += logf(area) / 2;
        facing_y += fabsf(cross.y) >= FACING * area ? area : 0;
        facing_z += fabsf(cross.z) >= FACING * area ? area : 0;
    }

    rtk_vec3 size = rtk_box_size(rtk_tree_bounds(&world->tree));
    float across = rtk_maxf(size.x, rtk_maxf(size.y, size.z));
    bool coarse = world->face_count >= FEWEST_TO_JUDGE &&
                  exp(log_sizes / world->face_count) > LARGEST_LIKELY_DETAIL;
    if (across < SMALLEST_LIKELY_LEVEL || (across > LARGE_LEVEL && coarse))
        texts_add(&level->warnings,
                  "the level is %.4g m across; if its units are not meters, give --scale (0.01 for "
                  "centimeters)",
                  across);
    if (SIDEWAYS_FACTOR * size.z < rtk_minf(size.x, size.y) &&
        SIDEWAYS_FACTOR * facing_z > facing_y)
        texts_add(&level->warnings,
                  "the level seems to stand on its side; if Z is up, give --up z");
}

static bool convert(struct gltf *gltf, const struct aiScene *scene, struct level_options *options,
                    struct level *level, struct error *error)
{
    options->is_obj = has_extension(gltf->path, "obj");
    if (!scene->mRootNode)
        return fail(error, "it has no scene");
    if (!read_units(gltf, scene, &options->units, error))
        return false;
    fbx_set_root(scene, options->units.scale != 0, options->units.up != UP_UNSAID);
    if (options->units.scale == 0)
        options->units.scale = 1;

    struct parts parts = {0};
    rtk_draft draft = {0};
    bool converted = list_parts(scene, gltf, options, &parts, error) &&
                     check_selectors(options, &parts, level, error) &&
                     choose_shift(scene, &parts, level, error) &&
                     add_geometry(scene, &parts, level, &draft, error) &&
                     add_locations(scene, &parts, options->is_obj, level, &draft, error) &&
                     (rtk_draft_finish(&draft) || fail(error, "not enough memory"));
    level->map = draft.map;
    free(parts.items);
    return converted;
}

bool read_level(const char *path, struct level_options *options, struct level *level,
                struct error *error)
{
    *level = (struct level){0};
    const struct aiScene *scene = open_scene(path, error);
    if (!scene)
        return false;

    struct gltf gltf;
    gltf_open(&gltf, path);
    bool converted = convert(&gltf, scene, options, level, error);
    gltf_close(&gltf);
    aiReleaseImport(scene);
    if (!converted)
        return fail_in(error, "%s", path);

    doubt_units(level);
    return true;
}

void level_free(struct level *level)
{
    rtk_map_free(&level->map);
    texts_free(&level->warnings);
}
