#include <stdlib.h>
#include <string.h>

#include "channels.h"
#include "pilot/planner.h"
#include "pilot/tour.h"
#include "rig.h"
#include "test_host.h"

#define MINUTE (60 * SKATE_FRAME_RATE)
#define RING 256

typedef struct audit {
    skate_forecast_row due[RING][SKATE_MOST_FORECASTS]; /* by the frame that they were made in */
    uint32_t counts[RING];
    int compared[SKATE_STATES], entered[SKATE_STATES];
    int landings, landings_on_time, a_second_ahead;
    double error_a_second_ahead, box_a_second_ahead;
} audit;

static void judge(audit *books, const skate_forecast_row *row, const skate_skater_row *skater)
{
    EXPECT(rtk_boxes_overlap(&row->box, &(rtk_box){skater->com, skater->com}),
           "a box %d frames ahead missed", row->ahead);
    books->compared[skater->state]++;
    books->landings += row->landing;
    books->landings_on_time += row->landing && skater->state_age <= 2;
    if (row->ahead == SKATE_FRAME_RATE) {
        books->a_second_ahead++;
        books->error_a_second_ahead += rtk_distance(row->com, skater->com);
        books->box_a_second_ahead += rtk_box_size(row->box).x;
    }
}

static void audit_frame(audit *books, test_host *host)
{
    EXPECT(test_host_step(host), "the game ended");
    uint64_t frame = test_host_frame(host);
    uint32_t *count = &books->counts[frame % RING];
    const skate_forecast_row *rows = test_host_rows(host, "skater_forecast", count);
    for (uint32_t i = 0; i < *count; i++) {
        EXPECT(i == 0 || rows[i].ahead > rows[i - 1].ahead, "rows out of order");
        EXPECT(!rows[i].exact, "a guess is promised");
        books->due[frame % RING][i] = rows[i];
    }

    const skate_skater_row *skater = test_host_rows(host, "skater", NULL);
    books->entered[skater->state] += skater->state_age == 0;
    for (uint32_t ahead = 0; ahead < RING / 2 && ahead < frame; ahead++) {
        for (uint32_t i = 0; i < books->counts[(frame - ahead) % RING]; i++) {
            if (books->due[(frame - ahead) % RING][i].ahead == ahead)
                judge(books, &books->due[(frame - ahead) % RING][i], skater);
        }
    }
}

TEST(the_pilot_grinds_jumps_and_bails_within_the_boxes_that_it_forecasts)
{
    test_host *host = test_host_open(retick_game(), (test_setup){.seed = 1, .pilot = true});
    audit *books = calloc(1, sizeof *books);
    for (int frame = 0; frame < 3 * MINUTE; frame++)
        audit_frame(books, host);

    ck_assert(books->entered[SKATE_GRIND] >= 2 && books->entered[SKATE_AIR] >= 15);
    ck_assert(books->entered[SKATE_BAIL] == 1 && books->compared[SKATE_BAIL] > 100);
    ck_assert_int_gt(books->landings_on_time, books->landings / 2);

    /* In a second the skater goes nearly 4 m. */
    double error = books->error_a_second_ahead / books->a_second_ahead;
    EXPECT(error > 0.05 && error < 1, "the mean error is %g m", error);
    ck_assert_double_lt(books->box_a_second_ahead / books->a_second_ahead, 10);
    free(books);
    test_host_close(host);
}

typedef struct outing {
    int teleports, bails, frames_on_foot;
    rtk_vec3 last;
} outing;

/* From somewhere other than the start. Frees the rig. */
static outing let_loose(rig *test, rtk_vec3 position, int frames)
{
    rtk_location start = test->level.map.start;
    test->level.map.start.position = position;
    skate_world_begin(&test->world, &test->level, SKATE_REGULAR, &test->decisions);
    test->level.map.start = start;

    skate_tour tour;
    skate_navigator navigator = {0};
    skate_planner *planner = skate_planner_new(&test->level);
    skate_tour_begin(&tour, 1);
    tour.until_bail = UINT32_MAX;
    outing went = {0};
    for (int frame = 0; frame < frames; frame++) {
        skate_view view = {&test->level, planner, test->world.frame, test->seen};
        skate_input input = skate_tour_decide(&tour, &navigator, &view);
        skate_world_step(&test->world, &test->level, &input, &test->decisions);
        went.teleports += test->seen->teleport == SKATE_TELEPORT_REQUEST;
        went.bails += test->seen->state == SKATE_BAIL && test->seen->state_age == 0;
        went.frames_on_foot += test->seen->state == SKATE_ON_FOOT;
    }
    went.last = test->seen->root.position;
    free(planner);
    rig_free(test);
    return went;
}

TEST(the_pilot_walks_out_of_a_ditch_that_is_too_steep_to_ride)
{
    outing went = let_loose(rig_in_park("ditch"), (rtk_vec3){24, -3.9f, -8}, MINUTE / 3);
    ck_assert(went.teleports == 0 && went.frames_on_foot > 60 && went.last.y > -0.1f);
}

TEST(the_pilot_drops_off_a_roof_once_it_has_seen_it_all)
{
    outing went = let_loose(rig_in_park("ditch"), (rtk_vec3){0, 3.7f, -9}, MINUTE);
    ck_assert(went.teleports == 0 && went.last.y < 2);
}

static rig *with_a_step(float height)
{
    rig *test = rig_new();
    rig_floor(test, -2, -4, 2, 0, 0, 1);
    rig_strip(test, 0, 0, 0, height);
    rig_floor(test, -20, 0, 20, 40, height, 1);
    rig_start(test, (rtk_vec3){0, height, 20}, 0);
    return test;
}

TEST(the_pilot_climbs_a_step_and_teleports_only_if_there_is_no_way_out)
{
    outing went = let_loose(with_a_step(0.3f), (rtk_vec3){0, 0, -2}, MINUTE / 3);
    ck_assert(went.teleports == 0 && went.last.z > 0);

    went = let_loose(with_a_step(1.5f), (rtk_vec3){0, 0, -2}, MINUTE / 3);
    ck_assert(went.teleports == 1 && went.bails == 0 && went.last.z > 0);
}

/* To the one cell that is left, far off, so that the search is a long one. */
static rtk_vec3 plan_from(skate_planner *planner, float x, skate_path *path)
{
    skate_memory memory = {0};
    memset(memory.visited, 0xff, sizeof memory.visited);
    memset(memory.visited[20], 0, sizeof memory.visited[20]);
    *path = (skate_path){0};
    ck_assert_int_eq(skate_plan_ahead(planner, &memory, (rtk_vec3){x, 0, 0}, RTK_AXIS_X, path),
                     SKATE_PLANNED);
    return path->points[path->count - 1].position;
}

TEST(a_plan_does_not_depend_on_what_was_measured_before_even_when_that_overflows)
{
    rig *test = rig_new();
    rig_floor(test, -100, -100, 2000, 100, 0, 1);
    rig_start(test, RTK_ZERO, 0);
    skate_planner *planner = skate_planner_new(&test->level);
    skate_path first, later;
    ck_assert_float_ge(plan_from(planner, 0, &first).z, 40);

    /* Each measures over 20,000 spots. */
    for (int i = 1; i <= 14; i++) {
        rtk_vec3 end = plan_from(planner, 100.0f * (float)i, &later);
        ck_assert(later.count == first.count && end.z == first.points[first.count - 1].position.z);
    }
    free(planner);
    rig_free(test);
}
