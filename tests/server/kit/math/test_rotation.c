#include <retick/random.h>

#include "math/rotation.h"
#include "test.h"

#define EXPECT_NEAR(a, b) EXPECT(rtk_distance(a, b) < 1e-4f, "off by %g", rtk_distance(a, b))

static rtk_vec3 any_direction(rtk_random *random)
{
    rtk_vec3 v;
    v.x = rtk_random_between(random, -1, 1);
    v.y = rtk_random_between(random, -1, 1);
    v.z = rtk_random_between(random, -1, 1);
    return rtk_normalize(v, RTK_AXIS_X);
}

TEST(a_heading_turns_z_toward_x)
{
    rtk_vec3 forward = {0.1536f, 0, 0.9881f};
    ck_assert_float_eq_tol(rtk_heading_of(forward) * 180 / RTK_PI_F, 8.84f, 0.005f);
    EXPECT_NEAR(rtk_quat_forward(rtk_quat_heading(RTK_PI_F / 2)), RTK_AXIS_X);
    EXPECT_NEAR(rtk_heading_forward(RTK_PI_F / 2), RTK_AXIS_X);
}

TEST(rotations_agree_with_their_definitions)
{
    rtk_random random = rtk_random_seed(1, 0);
    for (int i = 0; i < 200; i++) {
        rtk_vec3 u = any_direction(&random);
        rtk_vec3 v = any_direction(&random);
        rtk_quat a = rtk_quat_about(u, rtk_random_between(&random, -3, 3));
        rtk_quat b = rtk_quat_look(v, u);

        EXPECT_NEAR(rtk_rotate(rtk_quat_multiply(a, b), v), rtk_rotate(a, rtk_rotate(b, v)));
        EXPECT_NEAR(rtk_unrotate(a, rtk_rotate(a, v)), v);
        EXPECT_NEAR(rtk_quat_left(a), rtk_rotate(a, RTK_AXIS_X));
        EXPECT_NEAR(rtk_quat_up(b), u);
        EXPECT_NEAR(rtk_quat_forward(b), rtk_normalize(rtk_reject(v, u), v));
        EXPECT_NEAR(rtk_rotate(rtk_quat_between(u, v), u), v);
        EXPECT_NEAR(rtk_rotate(rtk_quat_between(u, rtk_negate(u)), u), rtk_negate(u));
        EXPECT_NEAR(rtk_rotate(rtk_quat_turn_around(a), v),
                    rtk_rotate(a, (rtk_vec3){-v.x, v.y, -v.z}));
    }
}
