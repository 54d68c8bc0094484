#include "channels.h"
#include "test.h"
#include "test_host.h"

#define RING 512

typedef struct audit {
    skate_forecast_row due[RING];
    uint64_t due_frame[RING];
    int compared[SKATE_STATES];
    int entered[SKATE_STATES];
    int landings;
    rtk_box visited;
} audit;

static void note_forecasts(audit *books, const test_host *host)
{
    uint32_t count;
    const skate_forecast_row *rows = test_host_rows(host, "skater_forecast", &count);
    const skate_skater_row *skater = test_host_rows(host, "skater", NULL);
    bool has_landing = false;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t frame = test_host_frame(host) + rows[i].ahead;
        skate_forecast_row *due = &books->due[frame % RING];
        EXPECT(i == 0 || rows[i].ahead > rows[i - 1].ahead, "rows out of order");
        EXPECT(books->due_frame[frame % RING] != frame || rtk_distance(due->com, rows[i].com) == 0,
               "the forecast of frame %d changed", (int)frame);
        EXPECT(!rows[i].landing || rows[i].state != SKATE_AIR, "a landing in the air");
        *due = rows[i];
        books->due_frame[frame % RING] = frame;
        has_landing |= rows[i].landing;
    }
    EXPECT(skater->state != SKATE_AIR || has_landing, "no landing is foreseen");
    books->landings += has_landing;
}

static void audit_frame(audit *books, test_host *host)
{
    EXPECT(test_host_step(host), "the game ended");
    note_forecasts(books, host);

    uint64_t frame = test_host_frame(host);
    const skate_skater_row *skater = test_host_rows(host, "skater", NULL);
    const skate_forecast_row *due = &books->due[frame % RING];
    books->entered[skater->state] += skater->state_age == 0;
    books->visited = rtk_box_include(books->visited, skater->com);
    if (books->due_frame[frame % RING] != frame)
        return;

    rtk_box at = {skater->com, skater->com};
    EXPECT(rtk_distance(due->com, skater->com) == 0 && rtk_boxes_overlap(&due->box, &at) &&
               due->state == skater->state,
           "frame %d was not as foreseen", (int)frame);
    books->compared[skater->state]++;
}

TEST(the_pilot_tours_grinds_and_bails_exactly_as_it_forecasts)
{
    test_host *host = test_host_open(retick_game(), (test_setup){.seed = 1, .pilot = true});
    audit books = {.visited = RTK_EMPTY_BOX};
    for (int frame = 0; frame < 3 * 60 * 60; frame++)
        audit_frame(&books, host);

    ck_assert(books.compared[SKATE_BAIL] > 100 && books.compared[SKATE_TELEPORT] > 0);
    ck_assert(books.entered[SKATE_GRIND] >= 3 && books.entered[SKATE_AIR] >= 15);
    ck_assert(books.entered[SKATE_BAIL] >= 2 && books.entered[SKATE_BAIL] <= 12);
    ck_assert(rtk_box_size(books.visited).x > 25 && rtk_box_size(books.visited).z > 25);
    test_host_close(host);
}

TEST(forecasts_hold_again_once_someone_else_has_let_go)
{
    test_host *host = test_host_open(retick_game(), (test_setup){.seed = 2, .pilot = true});
    for (int round = 1; round <= 6; round++) {
        /* The pilot proposes no command here, so this one stands. */
        for (int frame = 0; frame < round; frame++) {
            test_host_input(host, "command", &(skate_command){SKATE_DO_TELEPORT, (uint16_t)round},
                            1);
            test_host_step(host);
        }
        audit books = {0};
        for (int frame = 0; frame < 200; frame++)
            audit_frame(&books, host);
        ck_assert_int_gt(books.compared[SKATE_RIDING], 50);
    }
    test_host_close(host);
}
