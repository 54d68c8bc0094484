#include "collision/mesh.h"

#include <stdlib.h>

#define RAY_PIECE 1.0f /* m */
#define MOST_RAY_PIECES 256
#define SAME_PLANE 0.002f /* m */
#define STANDOFF 0.02f    /* m */
#define NO_DISTANCE 1e-5f /* m */

static rtk_box face_box(const void *mesh, uint32_t face)
{
    rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
    return rtk_triangle_box(&triangle);
}

bool rtk_mesh_index(rtk_mesh *mesh)
{
    return rtk_tree_build(&mesh->tree, mesh->face_count, face_box, mesh);
}

void rtk_mesh_free(rtk_mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->faces);
    rtk_tree_free(&mesh->tree);
    *mesh = (rtk_mesh){0};
}

static rtk_vec3 normal_toward(const rtk_triangle *triangle, rtk_vec3 direction)
{
    rtk_vec3 normal = rtk_normalize(rtk_triangle_cross(triangle), RTK_AXIS_Y);
    return rtk_dot(normal, direction) < 0 ? rtk_negate(normal) : normal;
}

/* The box around a long slanting ray holds much that the ray never nears, so such a ray is searched
 * a piece at a time. One along an axis has a thin box at any length. */
static int count_pieces(rtk_vec3 span)
{
    float x = fabsf(span.x);
    float y = fabsf(span.y);
    float z = fabsf(span.z);
    float second_longest = rtk_maxf(rtk_minf(x, y), rtk_minf(rtk_maxf(x, y), z));
    return (int)rtk_clampf(1 + second_longest / RAY_PIECE, 1, MOST_RAY_PIECES);
}

typedef struct crossing {
    float share;
    uint32_t face;
} crossing;

static void find_earlier_crossing(const rtk_mesh *mesh, rtk_segment ray, rtk_box within,
                                  crossing *first)
{
    rtk_tree_walk walk = rtk_tree_search(&mesh->tree, within);
    for (uint32_t face; rtk_tree_next(&walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
        float share;
        if (rtk_segment_crosses(ray, &triangle, &share) && share < first->share)
            *first = (crossing){share, face};
    }
}

bool rtk_mesh_cast(const rtk_mesh *mesh, rtk_vec3 from, rtk_vec3 to, rtk_hit *hit)
{
    rtk_segment ray = {from, to};
    rtk_vec3 span = rtk_segment_span(ray);
    int pieces = count_pieces(span);

    crossing first = {.share = FLT_MAX};
    rtk_segment piece = {from, from};
    float searched = 0;
    for (int i = 1; i <= pieces && first.share > searched; i++) {
        searched = (float)i / (float)pieces;
        piece = (rtk_segment){piece.to, i == pieces ? to : rtk_add_scaled(from, span, searched)};
        find_earlier_crossing(mesh, ray, rtk_segment_box(piece), &first);
    }
    if (first.share > 1)
        return false;

    rtk_triangle triangle = rtk_mesh_triangle(mesh, first.face);
    *hit = (rtk_hit){
        .point = rtk_add_scaled(from, span, first.share),
        .normal = normal_toward(&triangle, rtk_negate(span)),
        .distance = first.share * rtk_length(span),
        .face = first.face,
        .category = mesh->faces[first.face].category,
    };
    return true;
}

/* Most triangles near a capsule are ruled out by their plane or their box alone. */
static inline bool may_reach(const rtk_triangle *triangle, rtk_segment axis, float reach,
                             const rtk_box *bounds)
{
    rtk_box box = rtk_triangle_box(triangle);
    if (!rtk_boxes_overlap(&box, bounds))
        return false;

    rtk_vec3 normal = rtk_triangle_cross(triangle);
    float from = rtk_dot(normal, rtk_sub(axis.from, triangle->a));
    float to = rtk_dot(normal, rtk_sub(axis.to, triangle->a));
    return from * to <= 0 ||
           rtk_minf(from * from, to * to) < reach * reach * rtk_length_squared(normal);
}

bool rtk_mesh_is_clear(const rtk_mesh *mesh, rtk_capsule capsule)
{
    rtk_box bounds = rtk_box_grow(rtk_segment_box(capsule.axis), capsule.radius);
    rtk_tree_walk walk = rtk_tree_search(&mesh->tree, bounds);
    for (uint32_t face; rtk_tree_next(&walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
        if (!may_reach(&triangle, capsule.axis, capsule.radius, &bounds))
            continue;

        rtk_segment bridge = rtk_bridge_to_triangle(capsule.axis, &triangle);
        if (rtk_distance_squared(bridge.from, bridge.to) < capsule.radius * capsule.radius)
            return false;
    }
    return true;
}

static inline bool hides(const rtk_contact *nearer, rtk_vec3 point)
{
    return rtk_dot(nearer->normal, rtk_sub(point, nearer->point)) < SAME_PLANE;
}

/* Keeps the list in order of gap, and free of contacts that the plane of a nearer one hides. */
static int insert_contact(rtk_contact *contacts, int count, rtk_contact added)
{
    int place = 0;
    for (; place < count && contacts[place].gap <= added.gap; place++) {
        if (hides(&contacts[place], added.point))
            return count;
    }
    if (place == RTK_MOST_CONTACTS)
        return count;

    int kept = place;
    for (int i = place; i < count; i++) {
        if (!hides(&added, contacts[i].point))
            contacts[kept++] = contacts[i];
    }
    if (kept == RTK_MOST_CONTACTS)
        kept--;
    for (int i = kept; i > place; i--)
        contacts[i] = contacts[i - 1];
    contacts[place] = added;
    return kept + 1;
}

int rtk_mesh_touch(const rtk_mesh *mesh, rtk_capsule capsule, float margin,
                   rtk_contact contacts[RTK_MOST_CONTACTS])
{
    float reach = capsule.radius + margin;
    rtk_box bounds = rtk_box_grow(rtk_segment_box(capsule.axis), reach);
    rtk_tree_walk walk = rtk_tree_search(&mesh->tree, bounds);
    int count = 0;
    for (uint32_t face; rtk_tree_next(&walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
        if (!may_reach(&triangle, capsule.axis, reach, &bounds))
            continue;

        rtk_segment bridge = rtk_bridge_to_triangle(capsule.axis, &triangle);
        float distance = rtk_distance(bridge.from, bridge.to);
        if (!(distance < reach))
            continue;

        rtk_contact found = {.point = bridge.to,
                             .gap = distance - capsule.radius,
                             .category = mesh->faces[face].category};
        if (distance > NO_DISTANCE) {
            found.normal = rtk_scale(rtk_sub(bridge.from, bridge.to), 1 / distance);
        } else {
            rtk_vec3 middle = rtk_lerp(capsule.axis.from, capsule.axis.to, 0.5f);
            found.normal = normal_toward(&triangle, rtk_sub(middle, bridge.to));
        }
        count = insert_contact(contacts, count, found);
    }
    return count;
}

bool rtk_mesh_stop_short(const rtk_mesh *mesh, rtk_vec3 from, rtk_vec3 *to, rtk_hit *hit)
{
    /* Looking a little further catches a point that would come to rest on a triangle, and so be on
     * neither side of it. */
    rtk_vec3 direction = rtk_normalize(rtk_sub(*to, from), RTK_ZERO);
    if (!rtk_mesh_cast(mesh, from, rtk_add_scaled(*to, direction, STANDOFF), hit))
        return false;

    *to = rtk_add_scaled(from, direction, rtk_maxf(hit->distance - STANDOFF, 0));
    return true;
}
