#include "rig.h"

static skate_history with_scores(const int32_t *scores, size_t count)
{
    skate_history history = {0};
    for (size_t i = 0; i < count; i++)
        skate_history_add(&history, (skate_checkpoint){.score = scores[i]});
    return history;
}

static int32_t take(skate_history *history)
{
    skate_rules rules = skate_default_rules();
    skate_checkpoint best;
    int32_t rank;
    return skate_history_take_best(history, &rules, &best, &rank) ? best.id : -1;
}

TEST(the_newest_loses_100_and_ages_over_five_lose_200)
{
    skate_rules rules = skate_default_rules();
    ck_assert_int_eq(skate_rank(&rules, 50, 0), -50);
    ck_assert_int_eq(skate_rank(&rules, 50, 1), 50);
    ck_assert_int_eq(skate_rank(&rules, 50, 5), 50);
    ck_assert_int_eq(skate_rank(&rules, 50, 6), -150);
}

TEST(the_newer_checkpoint_wins_a_tie)
{
    skate_history history = with_scores((int32_t[]){100, 100, 100}, 3);
    ck_assert_int_eq(take(&history), 1);

    history = with_scores((int32_t[]){0, 100}, 2);
    ck_assert_int_eq(take(&history), 1);
}

TEST(ages_are_counted_anew_after_each_removal)
{
    /* Entry 0 is stale at first, and the best once one other is gone. */
    skate_history history = with_scores((int32_t[]){100, 20, 20, 50, 20, 20, 20}, 7);
    const int32_t order[] = {3, 0, 5, 4, 2, 1, 6, -1};
    for (size_t i = 0; i < COUNT(order); i++)
        ck_assert_int_eq(take(&history), order[i]);
}

TEST(the_history_holds_32_and_drops_the_oldest)
{
    skate_history history = with_scores((int32_t[32]){0}, 32);
    ck_assert(history.count == 32 && history.entries[0].id == 0);

    skate_history_add(&history, (skate_checkpoint){0});
    ck_assert(history.count == 32 && history.entries[0].id == 1 && history.entries[31].id == 32);
}
