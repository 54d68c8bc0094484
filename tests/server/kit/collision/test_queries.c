#include <retick/random.h>
#include <stdlib.h>

#include "map/draft.h"
#include "map/file.h"
#include "math/rotation.h"
#include "test.h"

static rtk_vec3 any_point(rtk_random *random, float reach)
{
    rtk_vec3 v;
    v.x = rtk_random_between(random, -reach, reach);
    v.y = rtk_random_between(random, -reach, reach);
    v.z = rtk_random_between(random, -reach, reach);
    return v;
}

static rtk_triangle any_triangle(rtk_random *random, float spread, float size)
{
    rtk_triangle triangle;
    triangle.a = any_point(random, spread);
    triangle.b = rtk_add(triangle.a, any_point(random, size));
    triangle.c = rtk_add(triangle.a, any_point(random, size));
    return triangle;
}

/* Mostly small triangles, and a few that span it all. */
static rtk_map soup(rtk_random *random)
{
    rtk_draft draft = {0};
    for (int i = 0; i < 600; i++)
        rtk_draft_triangle(&draft, any_triangle(random, 8, i % 100 ? 1.5f : 20), (uint8_t)(i % 32));
    ck_assert(rtk_draft_finish(&draft));
    return draft.map;
}

/* The slow way: try points all over both shapes. It can only be too large. */
static float sampled_distance(rtk_segment segment, const rtk_triangle *triangle)
{
    const int steps = 40;
    float least = FLT_MAX;
    for (int i = 0; i <= steps; i++) {
        for (int j = 0; i + j <= steps; j++) {
            rtk_vec3 point = rtk_add_scaled(rtk_lerp(triangle->a, triangle->b, (float)i / steps),
                                            rtk_sub(triangle->c, triangle->a), (float)j / steps);
            least = rtk_minf(least, rtk_distance(point, rtk_nearest_on_segment(segment, point)));
        }
    }
    return least;
}

TEST(the_bridge_to_a_triangle_is_the_shortest_way)
{
    rtk_random random = rtk_random_seed(1, 0);
    for (int i = 0; i < 400; i++) {
        rtk_triangle triangle = any_triangle(&random, 0.5f, 1);
        rtk_segment segment;
        segment.from = any_point(&random, 1);
        segment.to = i % 4 ? any_point(&random, 1) : segment.from;
        if (i % 8 == 1)
            segment.to = rtk_add(segment.from, rtk_sub(triangle.b, triangle.a));

        rtk_segment bridge = rtk_bridge_to_triangle(segment, &triangle);
        float found = rtk_distance(bridge.from, bridge.to);
        float sampled = sampled_distance(segment, &triangle);
        EXPECT(found <= sampled + 1e-4f && found > sampled - 0.04f, "%d: %g, %g", i, found,
               sampled);
    }
}

TEST(a_ray_finds_what_trying_every_triangle_finds)
{
    rtk_random random = rtk_random_seed(2, 0);
    rtk_map map = soup(&random);
    int hits = 0;
    for (int i = 0; i < 500; i++) {
        rtk_segment ray;
        ray.from = any_point(&random, 8);
        ray.to = i % 2 ? any_point(&random, 8) : rtk_raise(ray.from, -4);

        float earliest = 2;
        for (uint32_t face = 0; face < map.world.face_count; face++) {
            rtk_triangle triangle = rtk_mesh_triangle(&map.world, face);
            float share;
            if (rtk_segment_crosses(ray, &triangle, &share))
                earliest = rtk_minf(earliest, share);
        }

        rtk_mesh near = rtk_mesh_near(&map.world, rtk_segment_box(ray));
        rtk_hit hit;
        bool found = rtk_mesh_cast(i % 3 ? &map.world : &near, ray.from, ray.to, &hit);
        EXPECT(found == (earliest <= 1), "ray %d", i);
        EXPECT(!found || rtk_distance(hit.point, rtk_lerp(ray.from, ray.to, earliest)) < 1e-4f,
               "ray %d", i);
        EXPECT(!found || rtk_dot(hit.normal, rtk_segment_span(ray)) < 0, "ray %d", i);
        EXPECT(!found || hit.category == hit.face % 32, "ray %d", i);
        hits += found;
    }
    ck_assert(hits > 100 && hits < 450);
    rtk_map_free(&map);
}

TEST(a_bundle_finds_what_its_rays_find_alone)
{
    rtk_random random = rtk_random_seed(5, 0);
    rtk_map map = soup(&random);
    for (int trial = 0; trial < 200; trial++) {
        rtk_vec3 center = any_point(&random, 8);
        rtk_segment rays[RTK_BUNDLE];
        for (int i = 0; i < RTK_BUNDLE; i++) {
            rays[i].from = rtk_add(center, any_point(&random, 1));
            rays[i].to = rtk_add(center, any_point(&random, 2));
        }

        rtk_hit hits[RTK_BUNDLE];
        bool found[RTK_BUNDLE];
        rtk_mesh_cast_bundle(&map.world, rays, hits, found);
        for (int i = 0; i < RTK_BUNDLE; i++) {
            rtk_hit alone;
            EXPECT(found[i] == rtk_mesh_cast(&map.world, rays[i].from, rays[i].to, &alone), "%d",
                   trial);
            EXPECT(!found[i] || hits[i].face == alone.face, "%d", trial);
        }
    }
    rtk_map_free(&map);
}

TEST(a_capsule_and_a_box_find_what_trying_every_triangle_finds)
{
    rtk_random random = rtk_random_seed(3, 0);
    rtk_map map = soup(&random);
    int clear = 0;
    for (int i = 0; i < 200; i++) {
        rtk_capsule capsule = {.axis.from = any_point(&random, 8), .radius = 0.4f};
        capsule.axis.to = rtk_add(capsule.axis.from, any_point(&random, 0.7f));
        rtk_box box = rtk_box_grow(rtk_segment_box(capsule.axis), 1);

        float least = FLT_MAX;
        int overlapping = 0;
        for (uint32_t face = 0; face < map.world.face_count; face++) {
            rtk_triangle triangle = rtk_mesh_triangle(&map.world, face);
            rtk_segment bridge = rtk_bridge_to_triangle(capsule.axis, &triangle);
            rtk_box own = rtk_triangle_box(&triangle);
            least = rtk_minf(least, rtk_distance(bridge.from, bridge.to));
            overlapping += rtk_boxes_overlap(&own, &box);
        }

        rtk_tree_walk walk = rtk_tree_search(&map.world.tree, box);
        for (uint32_t face; rtk_tree_next(&walk, &face);) {
            rtk_triangle triangle = rtk_mesh_triangle(&map.world, face);
            rtk_box own = rtk_triangle_box(&triangle);
            overlapping -= rtk_boxes_overlap(&own, &box);
        }
        EXPECT(overlapping == 0, "box %d", i);

        rtk_contact contacts[RTK_MOST_CONTACTS];
        int count = rtk_mesh_touch(&map.world, capsule, RTK_ZERO, 0, contacts);
        EXPECT(rtk_mesh_is_clear(&map.world, capsule) == (least >= 0.4f), "capsule %d", i);
        EXPECT((count > 0) == (least < 0.4f), "capsule %d", i);
        EXPECT(count == 0 || fabsf(contacts[0].gap - (least - 0.4f)) < 1e-5f, "capsule %d", i);
        clear += count == 0;
    }
    ck_assert(clear > 30 && clear < 170);
    rtk_map_free(&map);
}

static rtk_map tiled_floor(rtk_transform frame, int tiles, float size)
{
    rtk_draft draft = {0};
    for (int i = 0; i < tiles * tiles; i++) {
        int column = i % tiles;
        int row = i / tiles;
        rtk_vec3 corners[4];
        for (int k = 0; k < 4; k++)
            corners[k] = rtk_to_world(frame, (rtk_vec3){size * (float)(column + (k == 1 || k == 2)),
                                                        0, size * (float)(row + (k >= 2))});
        rtk_draft_quad(&draft, corners, 1);
    }
    ck_assert(rtk_draft_finish(&draft));
    return draft.map;
}

TEST(no_ray_slips_through_a_seam)
{
    rtk_random random = rtk_random_seed(4, 0);
    rtk_transform frame = {{1000.3f, -7.1f, 33}, rtk_quat_about((rtk_vec3){0.6f, 0, 0.8f}, 0.4f)};
    rtk_map map = tiled_floor(frame, 10, 0.37f);
    for (int i = 0; i < 5000; i++) {
        float along = i % 2 ? rtk_random_between(&random, 1, 9) : (float)(1 + i % 9);
        float seam = (float)(1 + rtk_random_below(&random, 9));
        rtk_vec3 point = rtk_to_world(frame, (rtk_vec3){0.37f * along, 0, 0.37f * seam});
        rtk_vec3 slant = rtk_raise(any_point(&random, i % 3 ? 0.3f : 0), 1);
        rtk_hit hit;
        EXPECT(rtk_mesh_cast(&map.world, rtk_add(point, slant), rtk_sub(point, slant), &hit), "%d",
               i);
    }
    rtk_map_free(&map);
}

TEST(a_tiled_floor_makes_one_contact_and_a_move_reaches_it)
{
    rtk_map map = tiled_floor((rtk_transform){RTK_ZERO, RTK_NO_ROTATION}, 10, 0.1f);
    rtk_capsule ball = {{{0.52f, 0.5f, 0.47f}, {0.52f, 0.5f, 0.47f}}, 0.2f};
    rtk_contact contacts[RTK_MOST_CONTACTS];

    ck_assert_int_eq(rtk_mesh_touch(&map.world, ball, (rtk_vec3){1, -0.29f, 0}, 0, contacts), 0);
    ck_assert_int_eq(rtk_mesh_touch(&map.world, ball, (rtk_vec3){0, -0.6f, 0}, 0, contacts), 1);
    ck_assert_float_eq_tol(contacts[0].gap, 0.3f, 1e-6f);
    ck_assert_float_eq_tol(contacts[0].normal.y, 1, 1e-6f);
    rtk_map_free(&map);
}

TEST(a_map_that_was_stored_has_the_tree_that_was_built)
{
    rtk_random random = rtk_random_seed(6, 0);
    rtk_map built = soup(&random);
    rtk_byte_writer file = {0};
    rtk_map_write(&built, &file);
    rtk_map read;
    rtk_refusal refusal;

    ck_assert(rtk_map_read(&read, file.data, file.size, &refusal));
    ck_assert_uint_eq(read.world.tree.node_count, built.world.tree.node_count);
    ck_assert_mem_eq(read.world.tree.nodes, built.world.tree.nodes,
                     built.world.tree.node_count * sizeof(rtk_tree_node));
    rtk_map_free(&built);
    rtk_map_free(&read);
    free(file.data);
}

TEST(a_tree_takes_items_that_all_coincide)
{
    rtk_draft draft = {0};
    for (int i = 0; i < 1000; i++)
        rtk_draft_triangle(&draft, (rtk_triangle){RTK_ZERO, RTK_AXIS_Z, RTK_AXIS_X}, 1);
    ck_assert(rtk_draft_finish(&draft));

    int count = 0;
    rtk_tree_walk walk = rtk_tree_search(&draft.map.world.tree, (rtk_box){RTK_ZERO, RTK_ZERO});
    for (uint32_t face; rtk_tree_next(&walk, &face);)
        count++;
    ck_assert_int_eq(count, 1000);
    rtk_map_free(&draft.map);
}
