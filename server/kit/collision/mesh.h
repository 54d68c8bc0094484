/* A fixed world of triangles, and the ray and capsule queries on it. For a box query, search its
 * tree. Triangles have two sides: no query looks at their winding. No query allocates. */
#ifndef KIT_COLLISION_MESH_H
#define KIT_COLLISION_MESH_H

#include "collision/tree.h"

typedef struct rtk_face {
    uint32_t corners[3];
    uint8_t category;    /* the kind of surface; its meaning is the game's */
    uint8_t hidden_from; /* a bit for each collision group whose queries pass through it */
} rtk_face;

/* Owns its arrays, which come from malloc(). A zeroed mesh is an empty one. */
typedef struct rtk_mesh {
    rtk_vec3 *vertices;
    rtk_face *faces;
    uint32_t vertex_count;
    uint32_t face_count;
    rtk_tree tree;
    uint8_t group; /* the bit of who is asking, or 0 to see every triangle */
} rtk_mesh;

/* Builds the tree, once the arrays are filled. False if memory ran out. */
bool rtk_mesh_index(rtk_mesh *mesh);
/* The same from the outline of a tree that was built before. See rtk_tree_restore(). */
bool rtk_mesh_restore_index(rtk_mesh *mesh, const uint8_t *outline, uint32_t node_count);

void rtk_mesh_free(rtk_mesh *mesh);

static inline rtk_triangle rtk_mesh_triangle(const rtk_mesh *mesh, uint32_t face)
{
    const uint32_t *corners = mesh->faces[face].corners;
    return (rtk_triangle){mesh->vertices[corners[0]], mesh->vertices[corners[1]],
                          mesh->vertices[corners[2]]};
}

/* Every query passes through the faces that its mesh does not see. */
static inline bool rtk_mesh_sees(const rtk_mesh *mesh, uint32_t face)
{
    return !(mesh->faces[face].hidden_from & mesh->group);
}

/* The mesh as another collision group finds it. It borrows everything: do not free it. */
static inline rtk_mesh rtk_mesh_for(const rtk_mesh *mesh, uint8_t group)
{
    rtk_mesh view = *mesh;
    view.group = group;
    return view;
}

/* The next item of a walk that the mesh's group sees. */
static inline bool rtk_mesh_next(const rtk_mesh *mesh, rtk_tree_walk *walk, uint32_t *face)
{
    while (rtk_tree_next(walk, face)) {
        if (rtk_mesh_sees(mesh, *face))
            return true;
    }
    return false;
}

/* A view that answers the queries within a box as the whole mesh would, but sooner. It borrows
 * everything: do not free it. */
static inline rtk_mesh rtk_mesh_near(const rtk_mesh *mesh, rtk_box box)
{
    rtk_mesh view = *mesh;
    view.tree = rtk_tree_near(&mesh->tree, box);
    return view;
}

typedef struct rtk_hit {
    rtk_vec3 point;
    rtk_vec3 normal; /* turned to face the ray */
    float distance;
    uint32_t face;
    uint8_t category;
} rtk_hit;

/* The first triangle on the way from one point to another. `hit` is set only if there is one. */
bool rtk_mesh_cast(const rtk_mesh *mesh, rtk_vec3 from, rtk_vec3 to, rtk_hit *hit);

static inline bool rtk_mesh_cast_down(const rtk_mesh *mesh, rtk_vec3 from, float depth,
                                      rtk_hit *hit)
{
    return rtk_mesh_cast(mesh, from, rtk_raise(from, -depth), hit);
}

#define RTK_BUNDLE 4

/* The same for short rays that lie close together, such as a vehicle's wheels, in one search. */
void rtk_mesh_cast_bundle(const rtk_mesh *mesh, const rtk_segment rays[RTK_BUNDLE],
                          rtk_hit hits[RTK_BUNDLE], bool found[RTK_BUNDLE]);

/* The last guard against tunneling: if a point's move would cross a triangle, shortens the move to
 * end 2 cm before it, and returns true. */
bool rtk_mesh_stop_short(const rtk_mesh *mesh, rtk_vec3 from, rtk_vec3 *to, rtk_hit *hit);

/* Whether no triangle is nearer to the capsule's axis than its radius. */
bool rtk_mesh_is_clear(const rtk_mesh *mesh, rtk_capsule capsule);

#define RTK_MOST_CONTACTS 3 /* as many planes as meet in a corner */

typedef struct rtk_contact {
    rtk_vec3 point;  /* on the mesh */
    rtk_vec3 normal; /* toward the capsule */
    float gap;       /* negative where they overlap */
    uint8_t category;
} rtk_contact;

/* Finds the surfaces that are within `margin` of a capsule, or that a move would bring so near, and
 * returns their count. They are as seen before the move, the nearest first. The seams of a flat
 * surface make no contacts of their own. */
int rtk_mesh_touch(const rtk_mesh *mesh, rtk_capsule capsule, rtk_vec3 move, float margin,
                   rtk_contact contacts[RTK_MOST_CONTACTS]);

#endif
