#include "rig.h"

/* In the air just over a rail 0.5 m high, which runs along Z for 6 m and then turns by `bend`. */
static rig *over_a_rail(float aside, float bend, rtk_vec3 velocity)
{
    rig *test = rig_new();
    rtk_vec3 joint = {0, 0.5f, 6};
    rig_floor(test, -50, -50, 50, 50, 0, 1);
    rtk_draft_edge(&test->draft, (rtk_segment){{0, 0.5f, -1}, joint});
    rtk_draft_edge(&test->draft,
                   (rtk_segment){rtk_add_scaled(joint, rtk_heading_forward(bend), 4), joint});
    rig_start(test, (rtk_vec3){aside, 0.75f, 0}, rtk_heading_of(velocity));
    rig_throw(test, velocity);
    return test;
}

static bool grinds(rig *test)
{
    while (test->seen->state == SKATE_AIR)
        rig_run(test, IDLE, 1);
    bool caught = test->seen->state == SKATE_GRIND;
    rig_free(test);
    return caught;
}

TEST(a_grind_slides_along_the_rail_and_over_its_joints)
{
    rig *test = over_a_rail(0.1f, 0.5f, (rtk_vec3){0, 0, 6});
    rig_run_until(test, IDLE, SKATE_GRIND);
    rig_run(test, IDLE, 30);
    ck_assert(test->seen->state == SKATE_GRIND && test->seen->speed < 5.8f);
    ck_assert_float_eq_tol(test->seen->root.position.x, 0, 0.001f);
    ck_assert_float_eq_tol(test->seen->root.position.y, 0.57f, 0.001f);

    rig_run_until(test, IDLE, SKATE_AIR);
    ck_assert_float_eq_tol(test->seen->root.position.x, 4 * rtk_sinf(0.5f), 0.1f);
    rig_run_until(test, IDLE, SKATE_RIDING);
    ck_assert_float_eq_tol(test->seen->heading, 0.5f, 0.02f);
    rig_free(test);
}

TEST(a_sharp_corner_ends_a_grind)
{
    rig *test = over_a_rail(0, 1.5f, (rtk_vec3){0, 0, 6});
    rig_run_until(test, IDLE, SKATE_GRIND);
    rig_run_until(test, IDLE, SKATE_RIDING);
    ck_assert(fabsf(test->seen->root.position.x) < 0.01f && test->seen->root.position.z > 7);
    rig_free(test);
}

TEST(a_rail_is_missed_from_afar_across_it_or_too_slowly)
{
    ck_assert(grinds(over_a_rail(-0.2f, 0, (rtk_vec3){2, 0, 5})));
    ck_assert(!grinds(over_a_rail(0.3f, 0, (rtk_vec3){0, 0, 5})));
    ck_assert(!grinds(over_a_rail(-0.6f, 0, (rtk_vec3){5, 0, 2})));
    ck_assert(!grinds(over_a_rail(0, 0, (rtk_vec3){0, 0, 1})));
}

TEST(an_ollie_leaves_the_rail_and_so_does_a_stall)
{
    rig *test = over_a_rail(0, 0, (rtk_vec3){0, 0, 5});
    rig_run_until(test, IDLE, SKATE_GRIND);
    rig_run(test, (skate_controls){.ollie = true}, 1);
    rig_run(test, IDLE, 1);
    ck_assert(test->seen->state == SKATE_AIR && test->seen->ollie && test->seen->velocity.y > 2.5f);
    rig_free(test);

    test = over_a_rail(0, 0, (rtk_vec3){0, 0, 2});
    rig_run_until(test, IDLE, SKATE_GRIND);
    rig_run_until(test, IDLE, SKATE_RIDING);
    ck_assert(fabsf(test->seen->root.position.x) > 0.3f && test->seen->root.position.z < 5);
    rig_free(test);
}

TEST(rolling_over_an_edge_is_a_contact_without_a_grind)
{
    rig *test = rig_new();
    rig_floor(test, -50, -50, 50, 50, 0, 1);
    rtk_draft_edge(&test->draft, (rtk_segment){{-5, 0, 2}, {5, 0, 2}});
    rig_start(test, RTK_ZERO, 0);
    while (test->seen->root.position.z < 4) {
        rig_run(test, PUSHING, 1);
        float away = fabsf(test->seen->root.position.z - 2);
        EXPECT(test->seen->state == SKATE_RIDING, "state %d", test->seen->state);
        EXPECT(away > 0.3f || test->seen->edge_contact, "no contact at %g", away);
        EXPECT(away < 0.5f || !test->seen->edge_contact, "a contact at %g", away);
    }
    rig_free(test);
}
