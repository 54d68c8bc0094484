#include "collision/mesh.h"

#include <stdlib.h>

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

bool rtk_mesh_restore_index(rtk_mesh *mesh, const uint8_t *outline, uint32_t node_count)
{
    return rtk_tree_restore(&mesh->tree, outline, node_count, mesh->face_count, face_box, mesh);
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

typedef struct crossing {
    float share;
    uint32_t face;
} crossing;

#define NO_CROSSING ((crossing){FLT_MAX, 0})

static inline void keep_if_earlier(crossing *first, rtk_segment ray, const rtk_triangle *triangle,
                                   uint32_t face)
{
    float share;
    if (rtk_segment_crosses(ray, triangle, &share) && share < first->share)
        *first = (crossing){share, face};
}

static inline bool describe(const rtk_mesh *mesh, rtk_segment ray, crossing first, rtk_hit *hit)
{
    if (first.share > 1)
        return false;

    rtk_vec3 span = rtk_segment_span(ray);
    rtk_triangle triangle = rtk_mesh_triangle(mesh, first.face);
    *hit = (rtk_hit){
        .point = rtk_add_scaled(ray.from, span, first.share),
        .normal = normal_toward(&triangle, rtk_negate(span)),
        .distance = first.share * rtk_length(span),
        .face = first.face,
        .category = mesh->faces[first.face].category,
    };
    return true;
}

bool rtk_mesh_cast(const rtk_mesh *mesh, rtk_vec3 from, rtk_vec3 to, rtk_hit *hit)
{
    rtk_segment ray = {from, to};
    crossing first = NO_CROSSING;
    rtk_tree_walk walk = rtk_tree_search_along(&mesh->tree, &ray);
    for (uint32_t face; rtk_mesh_next(mesh, &walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
        keep_if_earlier(&first, ray, &triangle, face);
    }
    return describe(mesh, ray, first, hit);
}

void rtk_mesh_cast_bundle(const rtk_mesh *mesh, const rtk_segment rays[RTK_BUNDLE],
                          rtk_hit hits[RTK_BUNDLE], bool found[RTK_BUNDLE])
{
    rtk_box boxes[RTK_BUNDLE];
    crossing firsts[RTK_BUNDLE];
    rtk_box all = RTK_EMPTY_BOX;
    for (int i = 0; i < RTK_BUNDLE; i++) {
        boxes[i] = rtk_segment_box(rays[i]);
        firsts[i] = NO_CROSSING;
        all = rtk_box_join(all, boxes[i]);
    }

    rtk_tree_walk walk = rtk_tree_search(&mesh->tree, all);
    for (uint32_t face; rtk_mesh_next(mesh, &walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
        rtk_box own = rtk_triangle_box(&triangle);
        for (int i = 0; i < RTK_BUNDLE; i++) {
            if (rtk_boxes_overlap(&own, &boxes[i]))
                keep_if_earlier(&firsts[i], rays[i], &triangle, face);
        }
    }
    for (int i = 0; i < RTK_BUNDLE; i++)
        found[i] = describe(mesh, rays[i], firsts[i], &hits[i]);
}

/* Most triangles near a capsule are ruled out by their plane alone: the axis stays well to one
 * side of it, all through the move. */
static inline bool may_reach(const rtk_triangle *triangle, rtk_segment axis, rtk_vec3 move,
                             float reach)
{
    rtk_vec3 normal = rtk_triangle_cross(triangle);
    float from = rtk_dot(normal, rtk_sub(axis.from, triangle->a));
    float to = rtk_dot(normal, rtk_sub(axis.to, triangle->a));
    float rise = rtk_dot(normal, move);
    float lowest = rtk_minf(from, to) + rtk_minf(rise, 0);
    float highest = rtk_maxf(from, to) + rtk_maxf(rise, 0);
    float clearance = rtk_maxf(lowest, -highest);
    return clearance <= 0 || clearance * clearance < reach * reach * rtk_length_squared(normal);
}

bool rtk_mesh_is_clear(const rtk_mesh *mesh, rtk_capsule capsule)
{
    rtk_box bounds = rtk_box_grow(rtk_segment_box(capsule.axis), capsule.radius);
    rtk_tree_walk walk = rtk_tree_search(&mesh->tree, bounds);
    for (uint32_t face; rtk_mesh_next(mesh, &walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
        if (!may_reach(&triangle, capsule.axis, RTK_ZERO, capsule.radius))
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

static rtk_contact contact_with(const rtk_triangle *triangle, rtk_capsule capsule, uint8_t category)
{
    rtk_segment bridge = rtk_bridge_to_triangle(capsule.axis, triangle);
    float distance = rtk_distance(bridge.from, bridge.to);
    rtk_contact found = {
        .point = bridge.to, .gap = distance - capsule.radius, .category = category};
    if (distance > NO_DISTANCE) {
        found.normal = rtk_scale(rtk_sub(bridge.from, bridge.to), 1 / distance);
    } else {
        rtk_vec3 middle = rtk_lerp(capsule.axis.from, capsule.axis.to, 0.5f);
        found.normal = normal_toward(triangle, rtk_sub(middle, bridge.to));
    }
    return found;
}

int rtk_mesh_touch(const rtk_mesh *mesh, rtk_capsule capsule, rtk_vec3 move, float margin,
                   rtk_contact contacts[RTK_MOST_CONTACTS])
{
    float reach = capsule.radius + margin;
    rtk_box start = rtk_box_grow(rtk_segment_box(capsule.axis), reach);
    rtk_box swept =
        rtk_box_join(start, (rtk_box){rtk_add(start.min, move), rtk_add(start.max, move)});
    rtk_tree_walk walk = rtk_tree_search(&mesh->tree, swept);
    int count = 0;
    for (uint32_t face; rtk_mesh_next(mesh, &walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(mesh, face);
        if (!may_reach(&triangle, capsule.axis, move, reach))
            continue;

        rtk_contact found = contact_with(&triangle, capsule, mesh->faces[face].category);
        if (found.gap + rtk_minf(rtk_dot(move, found.normal), 0) < margin)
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
