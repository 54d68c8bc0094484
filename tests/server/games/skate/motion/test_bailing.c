#include <retick/random.h>

#include "rig.h"

typedef struct strain {
    float gap;    /* the widest at a joint, in m */
    float excess; /* the most past a limit, as the sine of half an angle */
} strain;

static strain strain_of(const rig *test)
{
    strain worst = {0};
    const rtk_ragdoll *ragdoll = &test->level.ragdoll;
    for (const rtk_joint *joint = ragdoll->joints; joint < ragdoll->joints + ragdoll->joint_count;
         joint++) {
        rtk_transform parent = test->seen->limbs[joint->parent];
        rtk_transform child = test->seen->limbs[joint->child];
        rtk_quat bend = rtk_quat_multiply(rtk_quat_inverse(parent.rotation), child.rotation);
        rtk_vec3 axis = rtk_scale((rtk_vec3){bend.x, bend.y, bend.z}, bend.w < 0 ? -1 : 1);
        worst.gap = rtk_maxf(worst.gap, rtk_distance(rtk_to_world(parent, joint->on_parent),
                                                     rtk_to_world(child, joint->on_child)));
        worst.excess =
            rtk_maxf(worst.excess,
                     rtk_distance(axis, rtk_lowest(rtk_highest(axis, joint->least), joint->most)));
    }
    return worst;
}

static void check_a_tumble(float offset, float speed)
{
    rig *test = rig_new();
    rig_floor(test, offset - 50, offset - 50, offset + 50, offset + 50, 0, 1);
    rig_start(test, (rtk_vec3){offset, 0, offset}, 0);
    rig_throw(test, (rtk_vec3){0, 0, speed});
    for (rig_command(test, SKATE_DO_BAIL); test->seen->state == SKATE_BAIL;
         rig_run(test, IDLE, 1)) {
        strain now = strain_of(test);
        EXPECT(now.gap < 0.05f && now.excess < 0.15f, "at %g m/s: %g, %g", speed, now.gap,
               now.excess);
    }

    strain at_rest = strain_of(test);
    EXPECT(at_rest.gap < 0.015f && at_rest.excess < 0.07f, "%g, %g", at_rest.gap, at_rest.excess);
    EXPECT(test->seen->com.y > 0.05f && test->seen->com.y < 0.35f, "it lies at %g",
           test->seen->com.y);
    EXPECT(test->seen->speed < 0.3f, "it still moves at %g m/s", test->seen->speed);

    /* Friction of 0.8 alone would stop it in this distance; tumbling changes that a little. */
    float slide = speed * speed / (2 * 0.8f * 9.81f);
    float travelled = test->seen->com.z - offset;
    EXPECT(fabsf(travelled - slide) < 1 + 0.5f * slide, "%g m, not %g", travelled, slide);
    rig_free(test);
}

TEST(the_ragdoll_holds_together_keeps_its_limits_and_comes_to_lie)
{
    ck_assert_int_ge(SKATE_LIMBS, 11);
    for (int speed = 0; speed <= 10; speed += 2)
        check_a_tumble(0, (float)speed);
}

TEST(the_ragdoll_works_ten_kilometers_out)
{
    check_a_tumble(10000, 6);
}

TEST(the_countdown_follows_the_wipeout)
{
    rig *test = rig_on_flat(1);
    test->level.rules.wipeout_frames = 20;
    test->level.rules.countdown_frames = 7;
    rig_command(test, SKATE_DO_BAIL);
    ck_assert_int_eq(rig_run_until(test, IDLE, SKATE_TELEPORT), 27);
    rig_free(test);
}

#define ROOM 4.0f

/* A closed room whose walls have no thickness. */
static rig *in_a_room(float heading, float height)
{
    rig *test = rig_new();
    for (int side = -1; side <= 1; side += 2) {
        float at = (float)side * ROOM;
        rig_floor(test, -ROOM, -ROOM, ROOM, ROOM, at, 1);
        rig_strip(test, at, -ROOM, at, ROOM);
        rtk_vec3 wall[] = {
            {at, -ROOM, -ROOM}, {at, ROOM, -ROOM}, {at, ROOM, ROOM}, {at, -ROOM, ROOM}};
        rtk_draft_quad(&test->draft, wall, 1);
    }
    rig_start(test, (rtk_vec3){0, height, 0}, heading);
    return test;
}

static bool is_inside(rtk_vec3 point, float slack)
{
    return rtk_maxf(fabsf(point.x), rtk_maxf(fabsf(point.y), fabsf(point.z))) < ROOM + slack;
}

TEST(nothing_tunnels_at_30_meters_a_second)
{
    rtk_random random = rtk_random_seed(1, 0);
    for (int trial = 0; trial < 240; trial++) {
        bool rolling = trial % 4 == 0;
        float bearing = rtk_random_between(&random, -RTK_PI_F, RTK_PI_F);
        float climb = rolling ? 0 : rtk_random_between(&random, -3, 2);
        rig *test = in_a_room(trial % 3 ? bearing : 0, rolling ? -ROOM : 0);
        rig_throw(
            test,
            rtk_scale(rtk_normalize(rtk_raise(rtk_heading_forward(bearing), climb), RTK_ZERO), 30));

        /* Some are ragdolls already, some on foot, and some may never bail at all. */
        if (trial % 5 == 1)
            test->level.rules.hard_hit_speed = test->level.rules.hard_landing_speed = 100;
        rig_command(test, trial % 5 == 2 ? SKATE_DO_BAIL : SKATE_DO_NOTHING);
        rig_command(test, trial % 8 == 0 ? SKATE_DO_STEP_OFF : SKATE_DO_NOTHING);

        for (int frame = 0; frame < 70; frame++) {
            rig_run(test, IDLE, 1);
            bool carried = test->seen->state == SKATE_ON_FOOT;
            EXPECT(is_inside(test->seen->com, 0), "trial %d, frame %d", trial, frame);
            EXPECT(carried || is_inside(test->seen->board.position, 0.1f), "the board, in trial %d",
                   trial);
            for (int id = 0; test->seen->ragdoll && id < SKATE_LIMBS; id++)
                EXPECT(is_inside(test->seen->limbs[id].position, 0.15f), "limb %d, in trial %d", id,
                       trial);
        }
        rig_free(test);
    }
}

static void bail_at_random(rig *test, rtk_random *random, float height)
{
    float heading = rtk_random_between(random, -RTK_PI_F, RTK_PI_F);
    rig_start(test, (rtk_vec3){0, height, rtk_random_between(random, -1, 1)}, heading);
    rig_throw(test, rtk_scale(rtk_heading_forward(heading), rtk_random_between(random, 0, 6)));
    rig_command(test, SKATE_DO_BAIL);
}

TEST(a_loose_board_stays_on_top_of_ridges)
{
    rtk_random random = rtk_random_seed(2, 0);
    for (int trial = 0; trial < 30; trial++) {
        rig *test = rig_new();
        for (int i = -20; i < 20; i++) {
            rig_strip(test, (float)i, 0, (float)i + 0.5f, 0.4f);
            rig_strip(test, (float)i + 0.5f, 0.4f, (float)i + 1, 0);
        }
        for (bail_at_random(test, &random, 1); test->seen->state == SKATE_BAIL;
             rig_run(test, IDLE, 1)) {
            rtk_vec3 deck = test->seen->board.position;
            float ground = 0.8f * fabsf(deck.z - roundf(deck.z));
            EXPECT(deck.y > ground - 0.03f, "trial %d: %g m deep", trial, ground - deck.y);
        }
        rig_free(test);
    }
}

TEST(no_arm_stays_up_in_the_air)
{
    rtk_random random = rtk_random_seed(3, 0);
    for (int trial = 0; trial < 150; trial++) {
        rig *test = rig_new();
        rig_floor(test, -50, -50, 50, 50, 0, 1);
        bail_at_random(test, &random, trial % 2 ? 0 : rtk_random_between(&random, 0, 1.5f));
        rig_run_until(test, IDLE, SKATE_TELEPORT);

        /* The shoulder of someone who lies on the side is 0.35 m up, and the arm lies on top. */
        const rtk_vec3 hand = {0, -skate_limbs[SKATE_LEFT_FOREARM].half_length, 0};
        float highest = rtk_maxf(rtk_to_world(test->seen->limbs[SKATE_LEFT_FOREARM], hand).y,
                                 rtk_to_world(test->seen->limbs[SKATE_RIGHT_FOREARM], hand).y);
        EXPECT(highest < 0.47f, "trial %d: a hand is %g m up", trial, highest);
        rig_free(test);
    }
}
