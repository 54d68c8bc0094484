#include "body.h"
#include "chain.h"
#include "flight.h"
#include "script.h"
#include "test.h"
#include "weapon.h"

#include <math.h>
#include <string.h>

static const walls no_walls = {0};
static const camera_limits drifting = {0, 2000, false};

TEST(sine_is_the_rounded_true_value)
{
    for (int i = -256; i < 512; i++)
        ck_assert_int_eq(sine(i * 256), lround(SINE_ONE * sin(i * M_PI / 128)));
}

TEST(compass_point_is_the_nearest_one)
{
    for (int x = -60; x <= 60; x++) {
        for (int y = -60; y <= 60; y++) {
            double exact = atan2(y, x) / (2 * M_PI) * COMPASS_POINTS;
            double error = remainder(compass_point((point){x, y}) - exact, COMPASS_POINTS);
            EXPECT(fabs(error) < 0.51, "(%d, %d) is off by %g points", x, y, error);
        }
    }
}

TEST(arc_keeps_fractions_and_wraps_around)
{
    arc path = {.phase = EAST, .step = STEP_PIXEL / 4};
    for (int i = 0; i < 6; i++)
        path = arc_advanced(path);
    ck_assert_int_eq(path.at.x, 3 * FINE_PIXEL / 2);

    path = arc_advanced((arc){.phase = 65535, .rate = 32767, .acceleration = 1});
    ck_assert_int_eq(path.phase, 32766);
    ck_assert_int_eq(path.rate, -32768);
}

static point run_tape(const tape *it, int frames, bool mirrored)
{
    script place = {0};
    arc path = {0};
    for (int i = 0; i < frames; i++)
        script_advance(&place, &path, it, mirrored);
    return point_pixels(path.at);
}

TEST(tape_repeats_then_goes_straight_on_and_may_be_mirrored)
{
    const tape stairs = {.instructions = {
                             {OPERATION_FACE, .angle = EAST},
                             {OPERATION_CURVE, .count = 2, .step = STEP_PIXEL},
                             {OPERATION_FACE, .angle = SOUTH},
                             {OPERATION_CURVE, .count = 3, .step = STEP_PIXEL},
                             {OPERATION_REPEAT, .count = 2, .back = 4},
                         }};
    ck_assert_int_eq(run_tape(&stairs, 15, false).x, 6);
    ck_assert_int_eq(run_tape(&stairs, 15, false).y, 9);
    ck_assert_int_eq(run_tape(&stairs, 25, true).x, -6);
    ck_assert_int_eq(run_tape(&stairs, 25, true).y, 19);
}

TEST(swing_aims_in_five_directions_by_the_ships_place)
{
    const int32_t xs[] = {150, 42, 0, -42, -150};
    for (int aim = 0; aim < SWING_AIMS; aim++) {
        ck_assert_int_eq(swing_aim((point){xs[aim], 100}), aim);
        point reach = chain_link(swing_pose((point){0}, aim, SWING_SPEEDS / 2, 12)).at;
        ck_assert_int_eq(clamp(reach.x, -1, 1), clamp(xs[aim], -1, 1));
    }
}

TEST(camera_drifts_and_carries_the_ship)
{
    flight next = fly((flight){{160, 1100}, 1000}, (stick){1, 0}, &no_walls, drifting);
    ck_assert_int_eq(next.scroll, 999);
    ck_assert_int_eq(next.at.x, 163);
    ck_assert_int_eq(next.at.y, 1099);
}

TEST(holding_down_at_the_bottom_edge_scrolls_back_as_far_as_allowed)
{
    flight now = {{160, 1000 + BOTTOM_EDGE}, 1000};
    now = fly(now, (stick){0, 1}, &no_walls, drifting);
    ck_assert_int_eq(now.scroll, 1002);

    for (int i = 0; i < 20; i++)
        now = fly(now, (stick){0, 1}, &no_walls, (camera_limits){0, 1009, false});
    ck_assert_int_eq(now.scroll, 1009);
}

TEST(camera_waits_for_a_ship_that_a_wall_holds_back)
{
    walls ceiling = {.top = 800};
    walls_add(&ceiling, (box){0, 1040, 320, 1080});
    flight now = {{160, 1150}, 1000};
    for (int i = 0; i < 200; i++)
        now = fly(now, (stick){0, -1}, &ceiling, drifting);

    ck_assert_int_eq(now.at.y, 1080 + SHIP_HALF);
    ck_assert_int_eq(now.scroll, now.at.y - BOTTOM_EDGE);
}

TEST(center_gun_reloads_in_8_frames_and_wing_bolts_fly_10_pixels)
{
    arsenal arms = {.installed = WEAPON_BIT(WEAPON_CENTER)};
    flight still = {{160, 180}, 0};
    for (int frame = 0; frame < 17; frame++) {
        arsenal_advance(&arms, still, true);
        ck_assert_int_eq(arms.bolt_count, frame / 8 + 1);
    }

    arms = (arsenal){.installed = WEAPON_BIT(WEAPON_WINGS)};
    arsenal_advance(&arms, still, true);
    int32_t y = arms.bolts[1].at.y;
    arsenal_advance(&arms, still, true);
    ck_assert_int_eq(arms.bolts[1].at.y, y - 10);
}

TEST(rear_shot_displaces_the_side_shot)
{
    arsenal arms = {.mounts = UINT32_MAX, .installed = WEAPON_BIT(WEAPON_SIDE)};
    arsenal_install(&arms, WEAPON_REAR);
    ck_assert_uint_eq(arms.installed, WEAPON_BIT(WEAPON_REAR));
}

TEST(every_kind_has_a_label_and_a_hull)
{
    int labels = 1;
    for (const char *bar = strchr(KIND_LABELS, '|'); bar; bar = strchr(bar + 1, '|'))
        labels++;
    ck_assert_int_eq(labels, KIND_COUNT);

    for (kind each = 0; each < KIND_COUNT; each++)
        ck_assert_int_gt(kinds[each].half.x, 0);
}

TEST(links_hull_is_long_along_its_heading)
{
    const struct {
        int32_t heading;
        point half;
    } cases[] = {
        {EAST, {10, 6}},      {WEST, {10, 6}},
        {SOUTH, {6, 10}},     {NORTH, {6, 10}},
        {TURN / 8, {9, 9}},   {5 * TURN / 8, {9, 9}},
        {TURN - 1, {10, 6}},  {TURN / 32 - 1, {10, 6}},
        {TURN / 32, {10, 8}}, {WEST - TURN / 16, {10, 8}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        body link = {.kind = KIND_SEGMENT, .turns = 1, .arc = {.phase = cases[i].heading}};
        box hull = body_hull(&link);
        EXPECT(hull.right == cases[i].half.x && hull.bottom == cases[i].half.y, "case %zu", i);
    }
}
