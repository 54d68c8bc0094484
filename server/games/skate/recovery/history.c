#include "recovery/history.h"

#include <string.h>

static void remove_entry(skate_history *history, uint32_t index)
{
    history->count--;
    memmove(&history->entries[index], &history->entries[index + 1],
            (history->count - index) * sizeof history->entries[0]);
}

skate_checkpoint skate_history_add(skate_history *history, skate_checkpoint entry)
{
    if (history->count == SKATE_HISTORY_SIZE)
        remove_entry(history, 0);

    entry.id = history->next_id++;
    history->entries[history->count++] = entry;
    return entry;
}

bool skate_history_has_near(const skate_history *history, rtk_vec3 point, float distance)
{
    for (uint32_t i = history->count; i-- > 0;) {
        if (rtk_distance_squared(history->entries[i].place.position, point) < distance * distance)
            return true;
    }
    return false;
}

/* The newest entry is usually where the trouble began; old ones lose too much ground. */
int32_t skate_rank(const skate_rules *rules, int32_t score, int32_t age)
{
    if (age == 0)
        return score - rules->newest_penalty;
    return age > rules->recent_age ? score - rules->stale_penalty : score;
}

bool skate_history_take_best(skate_history *history, const skate_rules *rules,
                             skate_checkpoint *best, int32_t *rank)
{
    if (history->count == 0)
        return false;

    uint32_t chosen = 0;
    *rank = INT32_MIN;
    for (uint32_t i = 0; i < history->count; i++) {
        int32_t age = (int32_t)(history->count - 1 - i);
        int32_t own = skate_rank(rules, history->entries[i].score, age);
        if (own >= *rank) {
            chosen = i;
            *rank = own;
        }
    }
    *best = history->entries[chosen];
    remove_entry(history, chosen);
    return true;
}
