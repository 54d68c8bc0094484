#include "geometry.h"

#include "weld.h"

#define DEFAULT_CATEGORY 1
#define THINNEST 1e-7f        /* a triangle's height over its longest side */
#define SMALLEST_CROSS 1e-12f /* m^2 */
#define SHORTEST_EDGE 1e-4f   /* m */

struct bounds {
    double low[3], high[3];
};

struct gathering {
    const struct level *level;
    rtk_draft *draft;
    struct welder world, play_area;
    size_t degenerate, not_finite;
};

static bool is_used(const struct parts *parts, const struct part *part, const struct aiFace *face)
{
    if (face->mNumIndices == 3)
        return part_collides(parts, part) || part->extras.play_area == YES;
    return face->mNumIndices == 2;
}

/* So that a million instances of grass that is only for show take no time. */
static bool may_be_used(const struct parts *parts, const struct part *part,
                        const struct aiMesh *mesh)
{
    return part_collides(parts, part) || part->extras.play_area == YES ||
           (mesh->mPrimitiveTypes & aiPrimitiveType_LINE);
}

static void measure_face(const struct part *part, const struct aiMesh *mesh,
                         const struct aiFace *face, struct bounds *bounds)
{
    for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
        double point[3];
        place_vector(&part->placement, mesh->mVertices[face->mIndices[corner]], 1, point);
        for (int axis = 0; axis < 3 && isfinite(point[0] + point[1] + point[2]); axis++) {
            bounds->low[axis] = point[axis] < bounds->low[axis] ? point[axis] : bounds->low[axis];
            bounds->high[axis] =
                point[axis] > bounds->high[axis] ? point[axis] : bounds->high[axis];
        }
    }
}

static size_t measure_part(const struct aiScene *scene, const struct parts *parts,
                           const struct part *part, struct bounds *bounds)
{
    size_t faces = 0;
    for (unsigned i = 0; i < part->node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[part->node->mMeshes[i]];
        if (!may_be_used(parts, part, mesh))
            continue;
        for (unsigned j = 0; j < mesh->mNumFaces; j++) {
            if (is_used(parts, part, &mesh->mFaces[j])) {
                measure_face(part, mesh, &mesh->mFaces[j], bounds);
                faces++;
            }
        }
    }
    return faces;
}

bool choose_shift(const struct aiScene *scene, const struct parts *parts, struct level *level,
                  struct error *error)
{
    struct bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    size_t faces = 0;
    for (size_t i = 0; i < parts->count; i++) {
        faces += measure_part(scene, parts, &parts->items[i], &bounds);
        if (faces > RTK_MAP_MOST_TRIANGLES)
            return fail(error, "it has over %d triangles; choose fewer with --collision",
                        RTK_MAP_MOST_TRIANGLES);
    }

    /* The margin leaves room for rounding the shift, and for a start above the highest floor. */
    const double reach = RTK_MAP_REACH - 4;
    for (int axis = 0; axis < 3; axis++) {
        double span = bounds.high[axis] - bounds.low[axis];
        if (span > 2 * reach)
            return fail(error,
                        "it is %.6g m across, but a map can be at most %.0f m; if it is not in "
                        "meters, give --scale (0.01 for centimeters, 0.001 for millimeters)",
                        span, 2 * reach);
        if (bounds.low[axis] < -reach || bounds.high[axis] > reach)
            level->shift[axis] = -round(bounds.low[axis] + span / 2);
    }

    const double *shift = level->shift;
    if (shift[0] != 0 || shift[1] != 0 || shift[2] != 0)
        texts_add(&level->warnings,
                  "the level is too far from the origin for floats, so it was moved by "
                  "(%.0f, %.0f, %.0f)",
                  shift[0], shift[1], shift[2]);
    return true;
}

static float narrow(double value)
{
    return fabs(value) <= FLT_MAX ? (float)value + 0.0f : NAN;
}

rtk_vec3 place_point(const struct level *level, const struct part *part, struct aiVector3D local)
{
    double point[3];
    place_vector(&part->placement, local, 1, point);
    return (rtk_vec3){narrow(point[0] + level->shift[0]), narrow(point[1] + level->shift[1]),
                      narrow(point[2] + level->shift[2])};
}

static bool is_degenerate(const rtk_triangle *triangle)
{
    float longest = rtk_length_squared(rtk_box_size(rtk_triangle_box(triangle)));
    return rtk_length(rtk_triangle_cross(triangle)) <= rtk_maxf(THINNEST * longest, SMALLEST_CROSS);
}

static void add_face(struct welder *welder, const rtk_triangle *triangle, int category,
                     uint8_t hidden_from)
{
    rtk_face face = {.category = (uint8_t)(category == NO_CATEGORY ? DEFAULT_CATEGORY : category),
                     .hidden_from = hidden_from};
    face.corners[0] = weld(welder, triangle->a);
    face.corners[1] = weld(welder, triangle->b);
    face.corners[2] = weld(welder, triangle->c);
    rtk_draft_face(welder->draft, welder->mesh, face);
}

static void add_triangle(struct gathering *gather, const struct parts *parts,
                         const struct part *part, const rtk_vec3 corners[3])
{
    bool mirrored = is_mirrored(&part->placement);
    rtk_triangle triangle = {corners[0], corners[mirrored ? 2 : 1], corners[mirrored ? 1 : 2]};
    if (is_degenerate(&triangle)) {
        gather->degenerate++;
        return;
    }
    if (part_collides(parts, part))
        add_face(&gather->world, &triangle, part->extras.category, part->extras.hidden_from);
    if (part->extras.play_area == YES)
        add_face(&gather->play_area, &triangle, 0, 0);
}

static void add_mesh(struct gathering *gather, const struct parts *parts, const struct part *part,
                     const struct aiMesh *mesh)
{
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (!is_used(parts, part, face))
            continue;

        rtk_vec3 corners[3] = {0};
        bool finite = true;
        for (unsigned j = 0; j < face->mNumIndices; j++) {
            corners[j] = place_point(gather->level, part, mesh->mVertices[face->mIndices[j]]);
            finite = finite && rtk_vec3_is_finite(corners[j]);
        }

        if (!finite)
            gather->not_finite++;
        else if (face->mNumIndices == 3)
            add_triangle(gather, parts, part, corners);
        else if (rtk_distance(corners[0], corners[1]) < SHORTEST_EDGE)
            gather->degenerate++;
        else
            rtk_draft_edge(gather->draft, (rtk_segment){corners[0], corners[1]});
    }
}

bool add_geometry(const struct aiScene *scene, const struct parts *parts, struct level *level,
                  rtk_draft *draft, struct error *error)
{
    struct gathering gather = {.level = level,
                               .draft = draft,
                               .world = {.draft = draft, .mesh = &draft->map.world},
                               .play_area = {.draft = draft, .mesh = &draft->map.play_area}};
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        uint32_t edges_before = draft->map.edge_count;
        for (unsigned i = 0; i < part->node->mNumMeshes; i++) {
            const struct aiMesh *mesh = scene->mMeshes[part->node->mMeshes[i]];
            if (may_be_used(parts, part, mesh))
                add_mesh(&gather, parts, part, mesh);
        }
        level->rails += draft->map.edge_count > edges_before;
    }
    free(gather.world.slots);
    free(gather.play_area.slots);

    if (draft->map.world.face_count == 0 && !draft->failed) {
        error_set(error, VERDICT_ERROR, "it has no triangles to collide with");
        if (gather.degenerate + gather.not_finite)
            error_append(error, " (%zu are degenerate, and %zu not finite)", gather.degenerate,
                         gather.not_finite);
        else if (draft->map.play_area.face_count)
            error_append(error, "; a play area is not solid unless --collision names it too");
        return false;
    }
    if (gather.degenerate)
        texts_add(&level->warnings, "degenerate triangles or lines were left out: %zu",
                  gather.degenerate);
    if (gather.not_finite)
        texts_add(&level->warnings, "triangles or lines that are not finite were left out: %zu",
                  gather.not_finite);
    return true;
}
