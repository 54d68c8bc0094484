#include "fewest.h"

#include <stdint.h>
#include <string.h>

/* In items looked at, which is a second or so. */
#define MOST_WORK 500000000

struct choosing {
    const struct number_set *sets;
    size_t count;
    struct number_set *holders; /* for each item, the sets that have it */
    size_t universe;

    size_t *covers; /* for each item, how many of the present sets have it */
    bool *present;
    size_t present_count;
    bool *best;
    size_t best_count;
    uint64_t work;
};

static void toggle(struct choosing *choosing, size_t set)
{
    const struct number_set *items = &choosing->sets[set];
    choosing->present[set] = !choosing->present[set];
    size_t step = choosing->present[set] ? 1 : SIZE_MAX;
    choosing->present_count += step;
    for (size_t i = 0; i < items->count; i++)
        choosing->covers[items->items[i]] += step;
    choosing->work += items->count;
}

/* How many of its items just so many of the present sets have. */
static size_t count_covered(const struct choosing *choosing, size_t set, size_t times)
{
    size_t count = 0;
    for (size_t i = 0; i < choosing->sets[set].count; i++)
        count += choosing->covers[choosing->sets[set].items[i]] == times;
    return count;
}

/* The one that the fewest sets can give; or NULL if all are covered. */
static const struct number_set *rarest_missing(struct choosing *choosing)
{
    const struct number_set *rarest = NULL;
    for (size_t item = 0; item < choosing->universe; item++) {
        const struct number_set *holders = &choosing->holders[item];
        if (!choosing->covers[item] && holders->count > 0 &&
            (!rarest || holders->count < rarest->count))
            rarest = holders;
    }
    choosing->work += choosing->universe;
    return rarest;
}

static void keep_as_best(struct choosing *choosing)
{
    memcpy(choosing->best, choosing->present, choosing->count * sizeof *choosing->best);
    choosing->best_count = choosing->present_count;
}

static void choose_greedily(struct choosing *choosing)
{
    for (const struct number_set *holders; (holders = rarest_missing(choosing));) {
        size_t chosen = 0, most = 0;
        for (size_t i = 0; i < holders->count; i++) {
            size_t gain = count_covered(choosing, holders->items[i], 0);
            chosen = gain > most ? holders->items[i] : chosen;
            most = gain > most ? gain : most;
        }
        toggle(choosing, chosen);
    }
    for (size_t set = choosing->count; set-- > 0;) {
        if (choosing->present[set] && count_covered(choosing, set, 1) == 0)
            toggle(choosing, set);
    }

    keep_as_best(choosing);
    for (size_t set = 0; set < choosing->count; set++) {
        if (choosing->present[set])
            toggle(choosing, set);
    }
}

/* Some set must give the rarest item, so each of those is tried. It goes no deeper than the best
 * choice so far has sets. */
static void improve(struct choosing *choosing) /* NOLINT(misc-no-recursion) */
{
    const struct number_set *holders = rarest_missing(choosing);
    if (!holders && choosing->present_count < choosing->best_count)
        keep_as_best(choosing);

    for (size_t i = 0; holders && i < holders->count && choosing->work < MOST_WORK &&
                       choosing->present_count + 1 < choosing->best_count;
         i++) {
        toggle(choosing, holders->items[i]);
        improve(choosing);
        toggle(choosing, holders->items[i]);
    }
}

bool choose_fewest(const struct number_set *sets, size_t count, size_t universe, bool *taken)
{
    struct choosing choosing = {
        .sets = sets,
        .count = count,
        .holders = allocate(universe, sizeof *choosing.holders),
        .universe = universe,
        .covers = allocate(universe, sizeof *choosing.covers),
        .present = allocate(count, sizeof *choosing.present),
    };
    choosing.best = taken;
    for (size_t set = 0; set < count; set++) {
        for (size_t i = 0; i < sets[set].count; i++) {
            struct number_set *holders = &choosing.holders[sets[set].items[i]];
            *APPEND(holders->items, holders->count) = set;
        }
    }

    choose_greedily(&choosing);
    choosing.work = 0;
    improve(&choosing);

    for (size_t item = 0; item < universe; item++)
        free(choosing.holders[item].items);
    free(choosing.holders);
    free(choosing.covers);
    free(choosing.present);
    return choosing.work < MOST_WORK;
}
