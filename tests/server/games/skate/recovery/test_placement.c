#include "map/surface.h"
#include "rig.h"

#define HAIR 0.002f

static enum skate_ground_fault fault_at(const rig *test, float x, float y, float z)
{
    return skate_test_ground(&test->level, (rtk_vec3){x, y, z}).ground_fault;
}

TEST(each_category_has_its_score_and_its_kind)
{
    for (uint8_t category = 0; category < 32; category++) {
        int score = 0;
        if (category >= 1 && category <= 4)
            score = category <= 2 ? 100 : 50;
        if (category == 11)
            score = 20;
        bool excluded =
            category == 5 || category == 6 || category == 9 || category == 12 || category == 13;

        rig *test = rig_on_flat(category);
        ck_assert_int_eq(rtk_surface_of(category).score, score);
        ck_assert_int_eq(rtk_surface_of(category).rough, category == 8);
        ck_assert_int_eq(fault_at(test, 0, 0.2f, 0), excluded ? SKATE_GROUND_EXCLUDED : 0);
        rig_free(test);
    }
}

TEST(the_ray_starts_a_tenth_above_and_must_hit_within_a_meter)
{
    rig *test = rig_on_flat(1);
    ck_assert_int_eq(fault_at(test, 0, 0.9f - HAIR, 0), SKATE_GOOD_GROUND);
    ck_assert_int_eq(fault_at(test, 0, 0.9f + HAIR, 0), SKATE_GROUND_DROP);
    ck_assert_int_eq(fault_at(test, 0, -0.1f + HAIR, 0), SKATE_GOOD_GROUND);
    ck_assert_int_eq(fault_at(test, 0, -0.1f - HAIR, 0), SKATE_GROUND_DROP);
    rig_free(test);
}

TEST(the_ray_is_ten_meters_long)
{
    rig *test = rig_on_flat(1);
    test->level.rules.max_drop = 50;
    ck_assert_int_eq(fault_at(test, 0, 9.9f - HAIR, 0), SKATE_GOOD_GROUND);
    ck_assert_int_eq(fault_at(test, 0, 9.9f + HAIR, 0), SKATE_GROUND_DROP);
    rig_free(test);
}

static enum skate_ground_fault fault_on_slope(float normal_y, float height, bool wound_down)
{
    float rise = sqrtf(1 - normal_y * normal_y) / normal_y;
    float end = wound_down ? -10 : 10;
    rig *test = rig_new();
    rig_strip(test, -end, -end * rise, end, end * rise);
    rig_start(test, RTK_ZERO, 0);
    enum skate_ground_fault fault = fault_at(test, 0, height, 0);
    rig_free(test);
    return fault;
}

TEST(the_normal_needs_a_y_of_three_quarters_however_it_is_wound)
{
    for (int down = 0; down < 2; down++) {
        ck_assert_int_eq(fault_on_slope(0.75f + HAIR, 0.3f, down), SKATE_GOOD_GROUND);
        ck_assert_int_eq(fault_on_slope(0.75f - HAIR, 0.3f, down), SKATE_GROUND_SLOPE);
    }
}

/* The lower sphere's center is 0.6 m above the candidate, and 0.5 / 0.6 is 0.8333. */
TEST(on_a_slope_the_capsule_rejects_a_low_candidate_first)
{
    ck_assert_int_eq(fault_on_slope(0.8333f + HAIR, 0, false), SKATE_GOOD_GROUND);
    ck_assert_int_eq(fault_on_slope(0.8333f - HAIR, 0, false), SKATE_GROUND_BLOCKED);
}

TEST(the_capsule_is_half_a_meter_in_radius_and_reaches_a_meter_and_a_half_up)
{
    rig *test = rig_new();
    rig_floor(test, -20, -20, 20, 20, 0, 1);
    rig_strip(test, 10, 0, 10, 3);
    rig_floor(test, -5, -5, 5, 5, 2, 1);
    rig_start(test, RTK_ZERO, 0);

    ck_assert_int_eq(fault_at(test, 0, 0.2f, 9.5f - HAIR), SKATE_GOOD_GROUND);
    ck_assert_int_eq(fault_at(test, 0, 0.2f, 9.5f + HAIR), SKATE_GROUND_BLOCKED);
    ck_assert_int_eq(fault_at(test, 0, 0.5f - HAIR, 0), SKATE_GOOD_GROUND);
    ck_assert_int_eq(fault_at(test, 0, 0.5f + HAIR, 0), SKATE_GROUND_BLOCKED);
    rig_free(test);
}

static rtk_segment upright_edge(float x, float z)
{
    return (rtk_segment){{x, -0.01f, z}, {x, 0.01f, z}};
}

/* `others` edges come first in the map, at `other`; then comes the one at `last`. */
static bool is_clear_with(int others, rtk_segment other, rtk_segment last, float distance_squared)
{
    rig *test = rig_new();
    rig_floor(test, -20, -20, 20, 20, -1, 1);
    for (int i = 0; i < others; i++)
        rtk_draft_edge(&test->draft, other);
    rtk_draft_edge(&test->draft, last);
    rig_start(test, RTK_ZERO, 0);
    if (distance_squared > 0)
        test->level.rules.edge_distance_squared = distance_squared;

    bool clear = skate_is_clear_of_edges(&test->level, RTK_ZERO);
    rig_free(test);
    return clear;
}

TEST(an_edge_rejects_under_a_squared_distance_of_nine_hundredths)
{
    rtk_segment none = {0};
    float diagonal = 0.3f / sqrtf(2);
    ck_assert(!is_clear_with(0, none, upright_edge(diagonal - HAIR, diagonal), 0));
    ck_assert(is_clear_with(0, none, upright_edge(diagonal + HAIR, diagonal), 0));
}

TEST(only_the_first_forty_edges_within_the_box_count)
{
    rtk_segment near = upright_edge(0.1f, 0);
    ck_assert(!is_clear_with(39, upright_edge(0.29f, 0.29f), near, 0));
    ck_assert(is_clear_with(40, upright_edge(0.29f, 0.29f), near, 0));

    /* This one's own box overlaps, but the edge itself passes by the corner. */
    ck_assert(!is_clear_with(40, (rtk_segment){{0.7f, 0, 0}, {0, 0, 0.7f}}, near, 0));
}

TEST(the_edge_box_has_the_half_extents_of_the_rule)
{
    rtk_segment none = {0};
    for (int outside = 0; outside < 2; outside++) {
        float off = outside ? HAIR : -HAIR;
        rtk_segment above = {{-1, 0.6f + off, 0}, {1, 0.6f + off, 0}};
        ck_assert_int_eq(is_clear_with(0, none, upright_edge(0.3f + off, 0), 9), outside);
        ck_assert_int_eq(is_clear_with(0, none, upright_edge(0, -0.3f - off), 9), outside);
        ck_assert_int_eq(is_clear_with(0, none, above, 9), outside);
    }
}

TEST(a_triangles_diagonal_is_no_edge)
{
    rig *test = rig_on_flat(1);
    ck_assert_int_eq(skate_test_place(&test->level, 0, (rtk_vec3){3, 0, 3}).rejected, 0);
    rig_free(test);
}

TEST(a_pedestrian_occupies_a_meter_and_a_vehicle_two)
{
    rig *test = rig_on_flat(1);
    rig_occupant(test, (rtk_vec3){10, 0, 0}, false);
    rig_occupant(test, (rtk_vec3){-10, 0, 0}, true);

    ck_assert(!skate_is_unoccupied(&test->level, 0, (rtk_vec3){10, 0, 1 - HAIR}));
    ck_assert(skate_is_unoccupied(&test->level, 0, (rtk_vec3){10, 0, 1 + HAIR}));
    ck_assert(!skate_is_unoccupied(&test->level, 0, (rtk_vec3){-10, 0, 2 - HAIR}));
    ck_assert(skate_is_unoccupied(&test->level, 0, (rtk_vec3){-10, 0, 2 + HAIR}));
    rig_free(test);
}

TEST(a_flat_play_area_holds_any_height_and_a_box_only_its_own)
{
    rig *test = rig_new();
    rig_floor(test, -20, -20, 20, 20, 0, 1);
    rig_play_area(test, 0, 0, 5, 5, 0);
    rig_play_area(test, 10, 0, 15, 5, 0);
    rig_play_area(test, 10, 0, 15, 5, 3);
    rig_start(test, RTK_ZERO, 0);
    const rtk_map *map = &test->level.map;

    ck_assert(rtk_map_in_play_area(map, (rtk_vec3){5 - HAIR, 50, 2}));
    ck_assert(rtk_map_in_play_area(map, (rtk_vec3){12, 3 - HAIR, 2}));
    ck_assert(!rtk_map_in_play_area(map, (rtk_vec3){12, 3 + HAIR, 2}));
    ck_assert_int_eq(skate_test_place(&test->level, 0, (rtk_vec3){5 + HAIR, 0, 2}).rejected,
                     SKATE_BY_LOCATION);
    rig_free(test);
}
