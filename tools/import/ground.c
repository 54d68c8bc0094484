#include "ground.h"

#include "column.h"
#include "core/memory.h"
#include "map/surface.h"

#define NEIGHBORHOOD 25.0f /* m */
#define DEEPER 1.0f        /* m */

/* The checkpoints' capsule, whose bottom is 0.1 m above the ground. */
#define CAPSULE_RADIUS 0.5f
#define CAPSULE_LOWER 0.6f
#define CAPSULE_UPPER 1.0f

#define WHEEL_REACH 0.3f /* m around the start that must have ground too */
#define WHEEL_SLACK 0.15f

/* Only part of a large triangle may have headroom, so it is judged in pieces. */
#define PIECES_ACROSS 128
#define SHORTEST_PIECE 0.5f /* m */
#define THINNEST_PIECE 32   /* the square of a piece's length, over its area */

#define SPOTS_ACROSS 400
#define CLOSEST_SPOTS 0.1f /* m */
#define WIDEST_SPOTS 0.5f

struct floors {
    const rtk_mesh *world;
    struct scout *scout;
    float piece_length;
    rtk_triangle *pieces;
    size_t count;
    rtk_tree tree;
    double area, moment_x, moment_z;
};

static bool has_headroom(const rtk_mesh *world, rtk_vec3 point)
{
    rtk_hit ceiling;
    return !rtk_mesh_cast(world, rtk_raise(point, SAME_SURFACE), rtk_raise(point, HEADROOM),
                          &ceiling);
}

/* Of the faces that lie within a centimeter of each other, such as the two sides of a panel, only
 * the one that a ray from above meets counts. */
static bool stands_for_its_twins(const rtk_mesh *world, rtk_vec3 point, uint32_t face)
{
    rtk_hit top;
    return !rtk_mesh_cast_down(world, rtk_raise(point, SAME_SURFACE), 2 * SAME_SURFACE, &top) ||
           top.face == face;
}

static rtk_triangle with_longest_side_first(rtk_triangle t)
{
    float ab = rtk_distance_squared(t.a, t.b);
    float bc = rtk_distance_squared(t.b, t.c);
    float ca = rtk_distance_squared(t.c, t.a);
    if (ab >= bc && ab >= ca)
        return t;
    return bc >= ca ? (rtk_triangle){t.b, t.c, t.a} : (rtk_triangle){t.c, t.a, t.b};
}

static void add_pieces(struct floors *floors, rtk_triangle whole, uint32_t face)
{
    rtk_triangle piece = with_longest_side_first(whole);
    float area = rtk_length(rtk_triangle_cross(&piece)) / 2;
    float length = floors->piece_length;
    if (rtk_distance(piece.a, piece.b) > length && area * THINNEST_PIECE > length * length) {
        rtk_vec3 middle = rtk_lerp(piece.a, piece.b, 0.5f);
        add_pieces(floors, (rtk_triangle){piece.a, middle, piece.c}, face);
        add_pieces(floors, (rtk_triangle){middle, piece.b, piece.c}, face);
        return;
    }

    rtk_vec3 center = rtk_triangle_center(&piece);
    if (has_headroom(floors->world, center) && stands_for_its_twins(floors->world, center, face)) {
        *APPEND(floors->pieces, floors->count) = piece;
        floors->area += area;
        floors->moment_x += (double)area * center.x;
        floors->moment_z += (double)area * center.z;
    }
}

static rtk_box piece_box(const void *pieces, uint32_t index)
{
    return rtk_triangle_box(&((const rtk_triangle *)pieces)[index]);
}

static bool find_floors(struct floors *floors)
{
    for (uint32_t face = 0; face < floors->world->face_count; face++) {
        rtk_triangle triangle = rtk_mesh_triangle(floors->world, face);
        rtk_vec3 cross = rtk_triangle_cross(&triangle);
        if (rtk_mesh_sees(floors->world, face) &&
            fabsf(cross.y) >= FLAT_NORMAL_Y * rtk_length(cross))
            add_pieces(floors, triangle, face);
    }
    return floors->count > 0 &&
           rtk_tree_build(&floors->tree, (uint32_t)floors->count, piece_box, floors->pieces);
}

static bool has_deeper_floor_near(const struct floors *floors, rtk_vec3 point)
{
    float level = point.y - DEEPER;
    rtk_box below = {{point.x - NEIGHBORHOOD, -FLT_MAX, point.z - NEIGHBORHOOD},
                     {point.x + NEIGHBORHOOD, level, point.z + NEIGHBORHOOD}};
    rtk_tree_walk walk = rtk_tree_search(&floors->tree, below);
    for (uint32_t index; rtk_tree_next(&walk, &index);) {
        const rtk_triangle *piece = &floors->pieces[index];
        if (rtk_triangle_box(piece).min.y >= level)
            continue;

        rtk_triangle plan = {rtk_horizontal(piece->a), rtk_horizontal(piece->b),
                             rtk_horizontal(piece->c)};
        rtk_vec3 here = rtk_horizontal(point);
        if (rtk_distance(rtk_nearest_on_triangle(&plan, here), here) <= NEIGHBORHOOD)
            return true;
    }
    return false;
}

static bool has_room(const rtk_mesh *world, rtk_vec3 point)
{
    for (int corner = 0; corner < 4; corner++) {
        rtk_vec3 offset = {corner & 1 ? WHEEL_REACH : -WHEEL_REACH, WHEEL_SLACK,
                           corner & 2 ? WHEEL_REACH : -WHEEL_REACH};
        rtk_hit ground;
        if (!rtk_mesh_cast_down(world, rtk_add(point, offset), 2 * WHEEL_SLACK, &ground))
            return false;
    }
    rtk_segment axis = {rtk_raise(point, CAPSULE_LOWER), rtk_raise(point, CAPSULE_UPPER)};
    return rtk_mesh_is_clear(world, (rtk_capsule){axis, CAPSULE_RADIUS});
}

static bool is_real_ground(const struct floors *floors, float x, float z, rtk_vec3 *ground)
{
    rtk_hit lowest = {0};
    bool found = false;
    struct column column = column_at(floors->world, x, z);
    while (next_surface(&column)) {
        if (is_floor(&column)) {
            lowest = column.surface;
            found = true;
        }
    }
    *ground = lowest.point;
    return found && !rtk_surface_of(lowest.category).excluded &&
           !has_deeper_floor_near(floors, lowest.point) && has_room(floors->world, lowest.point);
}

/* The lowest floor that is not buried, if a skater gets anywhere from it. Any above it are roofs.
 */
static bool is_open_ground(const struct floors *floors, float x, float z, rtk_vec3 *ground)
{
    *ground = (rtk_vec3){x, -INFINITY, z};
    rtk_hit above;
    while (find_surface_above(floors->world, *ground, &above)) {
        *ground = above.point;
        if (above.normal.y < FLAT_NORMAL_Y || rtk_surface_of(above.category).excluded ||
            !has_room(floors->world, *ground))
            continue;

        enum place_fault fault = try_place(floors->scout, *ground);
        if (fault != BURIED)
            return fault == NO_FAULT;
    }
    return false;
}

typedef bool ground_test(const struct floors *floors, float x, float z, rtk_vec3 *ground);

/* Tries a grid in square rings about the middle, until no further ring can hold a nearer spot. */
static bool search_outward(const struct floors *floors, float across, ground_test *test,
                           rtk_vec3 *ground)
{
    float middle_x = (float)(floors->moment_x / floors->area);
    float middle_z = (float)(floors->moment_z / floors->area);
    float spacing = rtk_clampf(across / SPOTS_ACROSS, CLOSEST_SPOTS, WIDEST_SPOTS);
    int rings = (int)(across / spacing) + 1;

    int nearest = INT32_MAX; /* squared, in spacings */
    for (int ring = 0; ring <= rings && ring * ring < nearest; ring++) {
        for (int i = -ring; i <= ring; i++) {
            for (int j = -ring; j <= ring; j += abs(i) == ring ? 1 : 2 * ring) {
                rtk_vec3 spot;
                if (i * i + j * j < nearest && test(floors, middle_x + spacing * (float)i,
                                                    middle_z + spacing * (float)j, &spot)) {
                    nearest = i * i + j * j;
                    *ground = spot;
                }
            }
        }
    }
    return nearest < INT32_MAX;
}

/* Real ground is the lowest around, and so is the bottom of a pit. If it turns out to be such a
 * place, then depth is no guide in this level. */
static bool search(const struct floors *floors, float across, rtk_vec3 *ground)
{
    return (search_outward(floors, across, is_real_ground, ground) &&
            try_place(floors->scout, *ground) == NO_FAULT) ||
           search_outward(floors, across, is_open_ground, ground);
}

bool find_real_ground(const rtk_mesh *world, struct scout *scout, rtk_vec3 *ground)
{
    rtk_vec3 size = rtk_box_size(rtk_tree_bounds(&world->tree));
    float across = rtk_maxf(size.x, size.z);
    struct floors floors = {.world = world,
                            .scout = scout,
                            .piece_length = rtk_maxf(across / PIECES_ACROSS, SHORTEST_PIECE)};
    bool found = find_floors(&floors) && search(&floors, across, ground);
    free(floors.pieces);
    rtk_tree_free(&floors.tree);
    return found;
}
