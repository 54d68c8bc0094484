/* The lines that drivers plan, and how closely they drive them. */
#include <retick/math.h>
#include <retick/random.h>

#include <stdio.h>
#include <stdlib.h>

#include "band.h"
#include "fixture.h"
#include "test.h"

TEST(a_ring_of_equations_is_solved_to_the_values_that_it_was_made_from)
{
    enum {
        UNKNOWNS = 11
    };
    rtk_random random = rtk_random_seed(1, 0);
    band_row rows[UNKNOWNS] = {0};
    for (int i = 0; i < UNKNOWNS; i++) {
        band_add(rows, UNKNOWNS, i, i, 5);
        rows[i].value += 5 * i;
        for (int reach = 1; reach <= BAND_REACH; reach++) {
            int j = (i + reach) % UNKNOWNS;
            double tie = rtk_random_between(&random, -1, 1);
            band_add(rows, UNKNOWNS, i, j, tie);
            rows[i].value += tie * j;
            rows[j].value += tie * i;
        }
    }
    band_solve(rows, UNKNOWNS);
    for (int i = 0; i < UNKNOWNS; i++)
        ck_assert_double_eq_tol(rows[i].value, i, 1e-12);
}

/* Straights of 400 m joined by quarter circles of 30 m, on a road 12 m wide. */
static race *on_a_rounded_square(void)
{
    char text[4096];
    int size = snprintf(text, sizeof(text), HEADER);
    for (int i = 0; i <= 4 * 16; i++) {
        int corner = i / 16;
        double middle = (corner + 0.5) * RTK_PI / 2, angle = (corner + i % 16 / 15.0) * RTK_PI / 2;
        size += snprintf(text + size, sizeof(text) - (size_t)size, "%.3f,%.3f,6,6\n",
                         copysign(200, rtk_cos(middle)) + 30 * rtk_cos(angle),
                         copysign(200, rtk_sin(middle)) + 30 * rtk_sin(angle));
    }
    return start_race(text, 1, 0);
}

TEST(the_racing_line_goes_outside_inside_outside_and_nearly_fills_the_largest_circle)
{
    race *game = on_a_rounded_square();
    const circuit *track = &game->track;
    int apex = circuit_advance(track, 0, 30 * RTK_PI_F / 4);
    float sharpest = 0;
    for (int i = 0; i < track->count; i++)
        sharpest = rtk_maxf(sharpest, fabsf(track->stations[i].lines[LINE_RACING].curvature));

    ck_assert_float_gt(track->stations[apex].lines[LINE_RACING].offset, 4.8f);
    for (int way = -1; way <= 1; way += 2) {
        const station *away = &track->stations[circuit_advance(track, apex, way * 70.0f)];
        ck_assert_float_lt(away->lines[LINE_RACING].offset, -4.5f);
    }

    /* The circle that touches both outer bounds and the inner one, 10 m of leeway apart. */
    float largest = 25 + 10 / (1 - sqrtf(0.5f));
    ck_assert_float_gt(1 / sharpest, 0.8f * largest);
    end_race(game);
}

static void check_lines_at(const station *at)
{
    float apart = at->lines[LINE_LEFT].offset - at->lines[LINE_RIGHT].offset;
    EXPECT(apart > 2.59f || at->width[LEFT] + at->width[RIGHT] < 7.5f, "%g m apart", apart);
    for (const waypoint *each = at->lines; each < at->lines + LINES; each++) {
        EXPECT(each->offset < at->width[LEFT] - 0.7f, "too far left");
        EXPECT(-each->offset < at->width[RIGHT] - 0.7f, "too far right");
        EXPECT(each->speed > 3, "a speed of %g", each->speed);
    }
}

TEST(every_line_keeps_to_its_part_of_a_generated_circuit)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        char *csv = random_circuit(seed);
        race *game = start_race(csv, 1, seed);
        for (int i = 0; i < game->track.count; i++)
            check_lines_at(&game->track.stations[i]);
        end_race(game);
        free(csv);
    }
}

/* Returns its best lap. */
static float drive_alone(const char *csv, enum revision revision, int *frames_off)
{
    race *game = start_race(csv, 1, 1);
    const car *self = &game->state.all.cars[0];
    game->revision = revision;
    while (!self->finished) {
        step_piloted(game);
        *frames_off += circuit_is_dirt(&game->track, self->at);
    }
    float best = self->best_lap;
    end_race(game);
    return best;
}

TEST(a_car_on_its_own_stays_on_the_road_and_is_far_faster_than_on_the_center_line)
{
    int frames_off = 0;
    float careful = 0, racing = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        char *csv = random_circuit(seed);
        careful += drive_alone(csv, REVISION_FIRST, &(int){0});
        racing += drive_alone(csv, REVISION_NEWEST, &frames_off);
        free(csv);
    }
    ck_assert_int_eq(frames_off, 0);
    ck_assert_float_lt(racing, 0.9f * careful);
}
