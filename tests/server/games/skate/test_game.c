#include <retick/random.h>
#include <stdlib.h>
#include <string.h>

#include "channels.h"
#include "map/file.h"
#include "park.h"
#include "rig.h"
#include "test_host.h"

static const skate_skater_row *skater_of(const test_host *host)
{
    return test_host_rows(host, "skater", NULL);
}

static test_host *open_on(const rtk_map *map, size_t cut)
{
    rtk_byte_writer file = {0};
    rtk_map_write(map, &file);
    test_host *host = test_host_open(
        retick_game(),
        (test_setup){.file_setting = "map", .file = file.data, .file_size = file.size - cut});
    free(file.data);
    return host;
}

static void give_random_input(test_host *host, rtk_random *random)
{
    skate_controls controls = {.push = rtk_random_between(random, 0, 1)};
    controls.steer = rtk_random_between(random, -1, 1);
    controls.brake = rtk_random_below(random, 8) ? 0 : 1;
    controls.ollie = rtk_random_below(random, 4) == 0;
    if (rtk_random_below(random, 20) == 0)
        test_host_input(host, "controls", &controls, 1);

    skate_command commands[SKATE_MOST_COMMANDS];
    for (int i = 0; i < SKATE_MOST_COMMANDS; i++) {
        commands[i].action = (uint8_t)rtk_random_below(random, SKATE_DO_TELEPORT + 1);
        commands[i].destination = (uint16_t)rtk_random_below(random, 24);
    }
    if (rtk_random_below(random, 100) == 0)
        test_host_input(host, "command", commands,
                        1 + rtk_random_below(random, SKATE_MOST_COMMANDS));
}

TEST(random_input_makes_no_nan_and_never_leaves_the_skater_under_the_floor)
{
    test_host *host =
        test_host_open(retick_game(), (test_setup){.settings = {"pedestrians=32", "vehicles=8"}});
    rtk_random random = rtk_random_seed(1, 0);
    int frames_in[SKATE_STATES] = {0};
    for (int frame = 0; frame < 30000; frame++) {
        give_random_input(host, &random);
        test_host_step(host);

        uint32_t count;
        const skate_body_row *bodies = test_host_rows(host, "body", &count);
        for (uint32_t i = 0; i < count; i++)
            EXPECT(rtk_vec3_is_finite(bodies[i].body.frame.position) &&
                       rtk_quat_is_finite(bodies[i].body.frame.rotation) &&
                       rtk_vec3_is_finite(bodies[i].body.velocity),
                   "body %d in frame %d", bodies[i].id, frame);

        /* The pit, the ditch and what lies beyond the walls are all further out. */
        rtk_vec3 com = skater_of(host)->com;
        EXPECT(com.y > 0 || fabsf(com.x) > 12 || fabsf(com.z - 8) > 31, "frame %d", frame);
        frames_in[skater_of(host)->state]++;
    }
    ck_assert(frames_in[SKATE_ON_FOOT] && frames_in[SKATE_BAIL] && frames_in[SKATE_AIR]);
    test_host_close(host);
}

static void *snapshot_of(const test_host *host, size_t *size)
{
    *size = retick_game()->save(test_host_game(host), NULL, 0);
    void *snapshot = malloc(*size);
    ck_assert_uint_eq(retick_game()->save(test_host_game(host), snapshot, *size), *size);
    return snapshot;
}

TEST(a_loaded_snapshot_goes_on_exactly_as_the_original)
{
    test_setup setup = {.seed = 4, .pilot = true};
    test_host *original = test_host_open(retick_game(), setup);
    for (int round = 0; round < 50; round++) {
        size_t size;
        void *snapshot = snapshot_of(original, &size);
        test_host *copy = test_host_open(retick_game(), setup);
        ck_assert(retick_game()->load(test_host_game(copy), snapshot, size));

        for (int frame = 0; frame < 53; frame++) {
            test_host_step(original);
            test_host_step(copy);
            uint32_t count;
            const skate_forecast_row *a = test_host_rows(original, "skater_forecast", &count);
            const skate_forecast_row *b = test_host_rows(copy, "skater_forecast", NULL);
            EXPECT(rtk_distance(skater_of(original)->com, skater_of(copy)->com) == 0 &&
                       (count == 0 || rtk_distance(a->com, b->com) == 0),
                   "round %d, frame %d", round, frame);
        }
        test_host_close(copy);
        free(snapshot);
    }
    test_host_close(original);
}

static void damage_each_byte(const char *revision)
{
    test_host *host =
        test_host_open(retick_game(), (test_setup){.pilot = true, .settings = {revision}});
    for (int frame = 0; frame < 300; frame++)
        test_host_step(host);
    size_t size;
    uint8_t *snapshot = snapshot_of(host, &size);
    ck_assert(!retick_game()->load(test_host_game(host), snapshot, size - 1));

    int refused = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t kept = snapshot[i];
        snapshot[i] = 0xff;
        if (retick_game()->load(test_host_game(host), snapshot, size))
            test_host_step(host);
        else
            refused++;
        snapshot[i] = kept;
    }
    ck_assert_int_gt(refused, 100);
    free(snapshot);
    test_host_close(host);
}

TEST(a_damaged_snapshot_is_refused_or_harmless)
{
    damage_each_byte("revision=1");
    damage_each_byte("revision=2");
}

TEST(the_stance_and_the_thresholds_are_settings)
{
    test_host *host = test_host_open(
        retick_game(),
        (test_setup){.settings = {"stance=goofy", "min_measurements=40", "min_spacing=0.1"}});
    uint32_t saved = 0;
    test_host_input(host, "controls", &PUSHING, 1);
    while (saved == 0 && test_host_step(host))
        test_host_rows(host, "checkpoint_saved", &saved);

    const skate_checkpoint *checkpoint = test_host_rows(host, "checkpoint_saved", NULL);
    ck_assert(skater_of(host)->measurements == 40 && checkpoint->place.stance == SKATE_GOOFY);
    test_host_close(host);
}

TEST(a_damaged_map_is_refused_when_it_loads)
{
    rtk_map map;
    ck_assert(skate_build_park(&map));
    test_host *host = open_on(&map, 1);
    ck_assert_ptr_nonnull(strstr(test_host_failure(host), "map: the map is cut off"));
    test_host_close(host);
    rtk_map_free(&map);
}

TEST(the_park_has_every_kind_of_surface_and_a_crowd_that_moves)
{
    test_host *host = test_host_open(retick_game(), (test_setup){0});
    uint32_t count;
    uint32_t categories = 0;
    const skate_scenery_row *scenery = test_host_rows(host, "scenery", &count);
    for (uint32_t i = 0; i < count; i++)
        categories |= 1u << scenery[i].category;
    const int wanted[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13};
    for (size_t i = 0; i < COUNT(wanted); i++)
        ck_assert(categories >> wanted[i] & 1);

    const skate_body_row *bodies = test_host_rows(host, "body", &count);
    ck_assert(count == 5 && bodies[1].kind == SKATE_PEDESTRIAN_BODY &&
              bodies[4].kind == SKATE_VEHICLE_BODY);
    for (int frame = 0; frame < 1300; frame++) {
        rtk_vec3 before = bodies[1].body.frame.position;
        test_host_step(host);
        float moved = rtk_distance(before, bodies[1].body.frame.position);
        EXPECT(fabsf(moved * SKATE_FRAME_RATE - 1) < 0.01f, "%g m in frame %d", moved, frame);
    }
    test_host_close(host);
}

static void check_scenery_of_a_floor(int columns, int rows, bool whole)
{
    rig *test = rig_new();
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns;
        int row = i / columns;
        rig_floor(test, (float)column, (float)row, (float)column + 1, (float)row + 1, 0, 1);
    }
    rig_start(test, RTK_ZERO, 0);
    test_host *host = open_on(&test->level.map, 0);

    uint32_t count;
    double area = 0;
    const skate_scenery_row *scenery = test_host_rows(host, "scenery", &count);
    for (uint32_t i = 0; i < count; i++)
        area += rtk_length(rtk_triangle_cross(&scenery[i].vertices)) / 2;
    ck_assert(whole ? count == 50000 : count < 50000 && count > 10000);
    ck_assert_double_eq_tol(area / (columns * rows), 1, 0.02);
    test_host_close(host);
    rig_free(test);
}

TEST(scenery_covers_the_map_in_at_most_50000_rows)
{
    check_scenery_of_a_floor(125, 200, true);
    check_scenery_of_a_floor(125, 201, false);
}
