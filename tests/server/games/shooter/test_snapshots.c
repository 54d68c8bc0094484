#include "channels.h"
#include "test.h"
#include "test_host.h"

#include <retick/random.h>
#include <stdlib.h>
#include <string.h>

enum {
    SNAPSHOT_ROOM = 32768
};

typedef struct saved {
    size_t size;
    unsigned char bytes[SNAPSHOT_ROOM];
} saved;

static void take(saved *into, const test_host *host)
{
    into->size = retick_game()->save(test_host_game(host), into->bytes, sizeof into->bytes);
    EXPECT(into->size <= sizeof into->bytes, "a snapshot of %zu bytes", into->size);
}

static bool restore(const saved *from, test_host *host)
{
    return retick_game()->load(test_host_game(host), from->bytes, from->size);
}

static bool have_same_rows(const test_host *a, const test_host *b, const char *channel, size_t size)
{
    return memcmp(test_host_rows(a, channel, NULL), test_host_rows(b, channel, NULL), size) == 0;
}

TEST(game_loaded_in_a_boss_fight_goes_on_exactly_with_the_pilots_memory)
{
    const test_setup setup = {.seed = 5, .pilot = true, .settings = {"stage=first_boss"}};
    test_host *original = test_host_open(retick_game(), setup);
    saved before;
    saved after;

    for (int round = 0; round < 12; round++) {
        test_host *copy = test_host_open(retick_game(), setup);
        take(&before, original);
        ck_assert(restore(&before, copy));
        for (int frame = 0; frame < 47; frame++) {
            test_host_step(original);
            test_host_step(copy);
            EXPECT(have_same_rows(original, copy, "controls", sizeof(controls_row)), "controls");
        }

        take(&before, original);
        take(&after, copy);
        ck_assert(memcmp(before.bytes, after.bytes, before.size) == 0);
        test_host_close(copy);
    }
    test_host_close(original);
}

TEST(pilot_changes_nothing_that_the_game_reads)
{
    test_setup setup = {.seed = 6, .settings = {"stage=final_boss"}};
    test_host *replay = test_host_open(retick_game(), setup);
    setup.pilot = true;
    test_host *flown = test_host_open(retick_game(), setup);

    for (int frame = 0; frame < 300; frame++) {
        test_host_step(flown);
        test_host_input(replay, "controls", test_host_rows(flown, "controls", NULL), 1);
        test_host_step(replay);

        uint32_t count;
        uint32_t replayed_count;
        const body_row *rows = test_host_rows(flown, "body", &count);
        const body_row *replayed = test_host_rows(replay, "body", &replayed_count);
        EXPECT(count == replayed_count, "frame %d", frame);
        for (uint32_t i = 0; i < count; i++)
            EXPECT(memcmp(&rows[i].hull, &replayed[i].hull, sizeof rows[i].hull) == 0, "a hull");
    }
    test_host_close(flown);
    test_host_close(replay);
}

TEST(snapshot_of_another_size_is_refused)
{
    test_host *host = test_host_open(retick_game(), (test_setup){0});
    saved whole;
    take(&whole, host);
    whole.size--;
    ck_assert(!restore(&whole, host));
    test_host_close(host);
}

/* Its worth is in the sanitizers' build, where a bad index or an overflow stops it. */
TEST(damaged_snapshot_is_refused_or_harmless)
{
    const test_setup setup = {.seed = 7, .pilot = true, .settings = {"stage=first_boss"}};
    const int32_t values[] = {-1, 0, 1, 3, 8, 29, 200, 70000, INT32_MAX, INT32_MIN};
    const uint32_t words_in_use = 900;
    test_host *host = test_host_open(retick_game(), setup);
    for (int frame = 0; frame < 100; frame++)
        test_host_step(host);

    saved sound;
    take(&sound, host);
    rtk_random random = rtk_random_seed(1, 0);
    int refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
        saved damaged = sound;
        size_t offset = 4 * (size_t)rtk_random_below(&random, words_in_use);
        memcpy(damaged.bytes + offset, &values[trial % COUNT(values)], 4);

        if (!restore(&damaged, host)) {
            refused++;
        } else if (!test_host_step(host)) {
            test_host_close(host);
            host = test_host_open(retick_game(), setup);
        }
    }
    ck_assert_int_gt(refused, 300);
    test_host_close(host);
}
