#include "grip.h"
#include "test.h"

static void sample_for(surface_state *surface, bool dirt, int frames)
{
    for (int frame = 0; frame < frames; frame++)
        surface_sample(surface, dirt);
}

TEST(dirt_is_confirmed_after_six_samples_in_a_row_and_pavement_after_twelve)
{
    surface_state surface = {.grip = 1};
    sample_for(&surface, true, 5);
    sample_for(&surface, false, 1);
    sample_for(&surface, true, 5);
    ck_assert(!surface.on_dirt && surface.grip == 1);
    sample_for(&surface, true, 1);
    ck_assert(surface.on_dirt && surface.grip == 0.72f);

    sample_for(&surface, false, 11);
    ck_assert(surface.on_dirt);
    sample_for(&surface, false, 1);
    ck_assert(!surface.on_dirt && surface.grip == 1);
}

TEST(a_touch_does_no_damage_and_one_crash_counts_once)
{
    damage_state damage = {.grip = 1};
    ck_assert(!damage_sample(&damage, 1.9f, GRIP_LOST_PER_SPEED) && damage.grip == 1);
    ck_assert(damage_sample(&damage, 10, GRIP_LOST_PER_SPEED));
    ck_assert(!damage_sample(&damage, 10, GRIP_LOST_PER_SPEED));
    ck_assert_float_eq_tol(damage.grip, 0.88f, 1e-6f);
}

TEST(impact_grip_never_falls_below_0_856)
{
    damage_state damage = {.grip = 1};
    for (int frame = 0; frame < 600; frame++)
        damage_sample(&damage, 25, GRIP_LOST_PER_SPEED);
    ck_assert_float_eq(damage.grip, 0.856f);
}
