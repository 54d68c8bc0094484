#include "notable.h"

enum {
    MOST_NOTABLE = 8000,
    LONGEST_EVENT = 30, /* in frames. Of a longer one, only the start is notable */
};

struct search {
    struct notable notable;
    uint64_t frame_count;
};

static void add(struct search *search, uint64_t frame)
{
    if (frame < search->frame_count && search->notable.count < MOST_NOTABLE)
        *APPEND(search->notable.frames, search->notable.count) = frame;
}

static void add_outcome(struct search *search, const struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->violation_count; i++) {
        if (outcome->violations[i].has_frame)
            add(search, outcome->violations[i].frame);
    }
    for (size_t i = 0; i < outcome->channel_count; i++) {
        const struct channel_outcome *channel = &outcome->channels[i];
        add(search, channel->first.frame);
        for (int kind = 0; kind < GAP_KINDS; kind++) {
            if (channel->gaps[kind].field)
                add(search, channel->gaps[kind].frame);
        }
    }
}

static void add_starts(struct search *search, const struct ranges *set)
{
    for (size_t i = 0; i < set->count; i++)
        add(search, set->items[i].first);
}

static void add_rests(struct search *search, const struct ranges *set)
{
    for (const struct range *range = set->items; range && range < set->items + set->count;
         range++) {
        if (set->bridged > 0 || range->last - range->first >= LONGEST_EVENT)
            continue;
        for (uint64_t frame = range->first + 1; frame <= range->last; frame++)
            add(search, frame);
    }
}

static int compare_rarity(const void *a, const void *b)
{
    const struct ranges *first = a;
    const struct ranges *second = b;
    if (first->bridged != second->bridged)
        return first->bridged > second->bridged ? 1 : -1;
    return (first->count > second->count) - (first->count < second->count);
}

struct notable notable_find(uint64_t focus, const struct outcome *outcome,
                            const struct timeline *timeline, const struct runs *runs)
{
    struct search search = {.frame_count = runs_frame_count(runs)};
    add(&search, focus);
    if (outcome)
        add_outcome(&search, outcome);

    struct ranges *sets = NULL; /* shallow copies */
    size_t count = 0;
    for (size_t run = 0; run < runs->count; run++) {
        for (uint32_t i = 0; i < runs->items[run].schema->count; i++) {
            *APPEND(sets, count) = *lane_events(&timeline->lanes[run][i], &runs->items[run]);
            *APPEND(sets, count) = timeline->lanes[run][i].differences;
        }
    }
    if (sets)
        qsort(sets, count, sizeof *sets, compare_rarity);

    for (size_t i = 0; i < count; i++)
        add_starts(&search, &sets[i]);
    for (size_t i = 0; i < count; i++)
        add_rests(&search, &sets[i]);
    free(sets);
    return search.notable;
}
