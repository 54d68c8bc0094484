#include <float.h>

#include "physics/body.h"
#include "test.h"

/* A thin rod of length 2 along Z has a moment of inertia of a third of its mass. */
static const rtk_vec3 rod = {3, 3, 0};

TEST(a_falling_rod_that_is_stopped_at_one_end_keeps_three_quarters_of_its_speed)
{
    rtk_body body = {.frame.rotation = RTK_NO_ROTATION, .velocity = {0, -4, 0}};
    rtk_constraint end = rtk_constrain(&body, rod, RTK_AXIS_Z, RTK_AXIS_Y);

    rtk_solve_constraints(&body, &end, 1, 1);

    ck_assert_float_eq_tol(body.velocity.y, -3, 1e-6f);
    ck_assert_float_eq_tol(rtk_body_velocity_at(&body, RTK_AXIS_Z).y, 0, 1e-6f);
    ck_assert_float_eq_tol(end.impulse, 1, 1e-6f);
}

TEST(a_contact_never_pulls_and_friction_keeps_to_its_limit)
{
    rtk_body body = {.frame.rotation = RTK_NO_ROTATION, .velocity = {5, 1, 0}};
    rtk_constraint constraints[] = {rtk_constrain(&body, rod, RTK_ZERO, RTK_AXIS_Y),
                                    rtk_constrain(&body, rod, RTK_ZERO, RTK_AXIS_X)};
    constraints[1].least = -2;
    constraints[1].most = 2;

    rtk_solve_constraints(&body, constraints, 2, 4);

    ck_assert(body.velocity.x == 3 && body.velocity.y == 1);
}
