#include "order.h"

#include <limits.h>

enum {
    MOST_SUSPECTS = 160,
    MOST_SUSPECTS_AT_START = 40, /* where each look needs a new process, and all of create() */
    FEW_SUSPECTS = 16,           /* up to so many, a group may have more than one */

    /* Each write stops the game. So values that are written all the time are given up on, and the
     * sooner the more writes have been watched. */
    HIT_BUDGET = 8192,
    FEWEST_HITS = 48,
};

static bool has_room(const struct order *order, const struct change *change, size_t allowed)
{
    size_t of_group = 0;
    for (size_t i = 0; i < order->count; i++) {
        if (order->suspects[i].change == change)
            return false;
        of_group += order->suspects[i].change->group == change->group;
    }
    return of_group < allowed;
}

void order_open(struct order *order, struct stage *stage, const struct comparison *comparison)
{
    *order = (struct order){.stage = stage, .comparison = comparison};
    size_t most_groups = stage->frame == 0 ? MOST_SUSPECTS_AT_START : MOST_SUSPECTS;
    for (size_t allowed = 1; allowed <= FEW_SUSPECTS; allowed *= 2) {
        size_t most = allowed == 1 ? most_groups : FEW_SUSPECTS;
        for (size_t i = 0; i < comparison->change_count && order->count < most; i++) {
            if (has_room(order, &comparison->changes[i], allowed))
                APPEND(order->suspects, order->count)->change = &comparison->changes[i];
        }
    }
    order->precedes = allocate(order->count * order->count, sizeof *order->precedes);
}

void order_close(struct order *order)
{
    free(order->suspects);
    free(order->precedes);
}

struct watched watched_part(const struct change *change, enum side side)
{
    const struct change_side *own = &change->sides[side];
    uint64_t apart = change->sides[BEFORE].word ^ change->sides[AFTER].word;
    uint64_t byte = apart ? (uint64_t)__builtin_ctzll(apart) / CHAR_BIT % own->size : 0;

    /* A value that is packed at an odd address is watched by a byte that differs. */
    bool is_aligned = (own->size & (own->size - 1)) == 0 && own->address % own->size == 0;
    struct watchpoint point = is_aligned ? (struct watchpoint){own->address, own->size, false}
                                         : (struct watchpoint){own->address + byte, 1, false};
    return (struct watched){point, own->address, own->size};
}

/* One build's writes to one value, as they are gone through. */
struct writes {
    const struct watch_log *log;
    const struct memory *memory;
    int value;
    size_t at;      /* in the log; its count at the end */
    uint64_t taken; /* how many are behind */
    uint64_t left;
    uint64_t word; /* that the value has so far */
};

static void seek(struct writes *writes)
{
    while (writes->at < writes->log->hit_count &&
           writes->log->hits[writes->at].value != writes->value)
        writes->at++;
}

static const struct hit *next_hit(const struct writes *writes)
{
    return writes->left ? &writes->log->hits[writes->at] : NULL;
}

static void take(struct writes *writes)
{
    writes->word = next_hit(writes)->word;
    writes->at++;
    writes->taken++;
    writes->left--;
    seek(writes);
}

static const char *function_of(const struct writes *writes)
{
    const struct area *area = memory_area_at(writes->memory, next_hit(writes)->code);
    return area && area->symbol ? area->symbol->name : "";
}

static bool words_agree(const struct order *order, const struct change *change, uint64_t before,
                        uint64_t after)
{
    const struct memory *memories = order->comparison->memories;
    if (change->kind == CHANGE_LENGTH)
        return before - memory_word(&memories[BEFORE], change->sides[BEFORE].container) ==
                   after - memory_word(&memories[AFTER], change->sides[AFTER].container) ||
               before == after;
    if (change->kind == CHANGE_POINTER)
        return comparison_same_target(order->comparison, (const uint64_t[]){before, after});

    struct value values[] = {change_number(&change->sides[BEFORE], before),
                             change_number(&change->sides[AFTER], after)};
    return value_equal(&values[BEFORE], &values[AFTER]);
}

/* The build that alone writes next, or SIDES if both do. */
static enum side lone_writer(const struct writes writes[SIDES])
{
    if (!writes[BEFORE].left || !writes[AFTER].left)
        return writes[BEFORE].left ? BEFORE : AFTER;
    if (writes[BEFORE].left == writes[AFTER].left ||
        strcmp(function_of(&writes[BEFORE]), function_of(&writes[AFTER])) == 0)
        return SIDES;
    return writes[BEFORE].left > writes[AFTER].left ? BEFORE : AFTER;
}

/* Goes past the writes after which both builds still agree. False if that is all of them. */
static bool skip_agreement(const struct order *order, const struct change *change,
                           struct writes writes[SIDES])
{
    while (writes[BEFORE].left || writes[AFTER].left) {
        enum side lone = lone_writer(writes);
        uint64_t words[SIDES];
        for (int side = 0; side < SIDES; side++)
            words[side] = writes[side].left ? next_hit(&writes[side])->word : writes[side].word;

        if (writes[BEFORE].left && writes[AFTER].left &&
            words_agree(order, change, words[BEFORE], words[AFTER])) {
            take(&writes[BEFORE]);
            take(&writes[AFTER]);
        } else if (lone != SIDES && words[lone] == writes[lone].word) {
            take(&writes[lone]);
        } else {
            return true;
        }
    }
    return false;
}

static void find_parting(const struct order *order, struct suspect *suspect, int value,
                         const struct watch_log logs[SIDES])
{
    struct writes writes[SIDES];
    for (int side = 0; side < SIDES; side++) {
        writes[side] = (struct writes){&logs[side], &order->comparison->memories[side], value,
                                       .word = logs[side].starts[value]};
        for (size_t i = 0; i < logs[side].hit_count; i++)
            writes[side].left += logs[side].hits[i].value == value;
        seek(&writes[side]);
        suspect->partings[side] = (struct parting){.wrote = writes[side].left > 0};
    }

    const struct change *change = suspect->change;
    suspect->is_watched = true;
    suspect->is_initial = order->stage->frame == 0 &&
                          order->comparison->objects[change->object].areas[AFTER]->symbol &&
                          !words_agree(order, change, writes[BEFORE].word, writes[AFTER].word);
    if (suspect->is_initial || !skip_agreement(order, change, writes))
        return;

    enum side lone = lone_writer(writes);
    for (enum side side = BEFORE; side < SIDES; side++) {
        const struct hit *hit = lone == SIDES || lone == side ? next_hit(&writes[side]) : NULL;
        struct parting *parting = &suspect->partings[side];
        parting->word = hit ? hit->word : writes[side].word;
        if (hit)
            *parting = (struct parting){writes[side].taken + 1, hit->word, hit->code,
                                        writes[side].at, true};
    }
}

static bool has_parted(const struct suspect *suspect)
{
    return suspect->partings[BEFORE].hit || suspect->partings[AFTER].hit;
}

/* For two that were watched together. */
static bool is_earlier(const struct suspect *a, const struct suspect *b)
{
    if (a->is_initial || b->is_initial)
        return a->is_initial && !b->is_initial;
    if (!has_parted(a) || !has_parted(b))
        return has_parted(a);

    for (int side = AFTER; side >= BEFORE; side--) {
        if (a->partings[side].hit && b->partings[side].hit)
            return a->partings[side].position < b->partings[side].position;
    }

    /* Each is written by one build alone. The builds did about the same until the first. */
    enum side side = a->partings[AFTER].hit ? AFTER : BEFORE;
    return a->partings[side].position < b->partings[other_side(side)].position + (side == AFTER);
}

static bool watch_together(struct order *order, const size_t *places, int count)
{
    struct watch_log logs[SIDES] = {0};
    uint64_t share =
        order->hits < HIT_BUDGET ? (HIT_BUDGET - order->hits) / SIDES / (uint64_t)count : 0;
    for (int side = 0; side < SIDES && !order->has_failed; side++) {
        struct watch watch = {.placement = &order->comparison->memories[side].placement,
                              .most_hits = share > FEWEST_HITS ? share : FEWEST_HITS};
        for (int i = 0; i < count; i++)
            watch.values[i] = watched_part(order->suspects[places[i]].change, side);

        order->has_failed =
            !stage_observe(order->stage, side, &watch, &logs[side], &order->failure);
    }

    for (int i = 0; i < count && !order->has_failed; i++)
        find_parting(order, &order->suspects[places[i]], i, logs);
    order->hits += logs[BEFORE].hit_count + logs[AFTER].hit_count;
    watch_log_free(&logs[BEFORE]);
    watch_log_free(&logs[AFTER]);
    return !order->has_failed;
}

static void note_order(struct order *order, size_t *places, int count)
{
    for (int sorted = 1; sorted < count; sorted++) {
        for (int i = sorted;
             i > 0 && is_earlier(&order->suspects[places[i]], &order->suspects[places[i - 1]]);
             i--) {
            size_t earlier = places[i];
            places[i] = places[i - 1];
            places[i - 1] = earlier;
        }
    }
    for (int first = 0; first < count; first++) {
        for (int later = first + 1; later < count; later++)
            order->precedes[places[first] * order->count + places[later]] = true;
    }
}

static bool may_be_next(const struct order *order, size_t place)
{
    for (size_t i = 0; i < order->count; i++) {
        if (!order->suspects[i].is_taken && order->precedes[i * order->count + place])
            return false;
    }
    return !order->suspects[place].is_taken;
}

/* Those that have not been watched come first, so that winners meet winners, as in a cup. */
static int pick_contenders(const struct order *order, size_t places[WATCHPOINTS])
{
    int count = 0;
    for (int watched = 0; watched <= 1; watched++) {
        for (size_t i = 0; i < order->count && count < WATCHPOINTS; i++) {
            if (order->suspects[i].is_watched == watched && may_be_next(order, i))
                places[count++] = i;
        }
    }
    return count;
}

const struct suspect *order_next(struct order *order)
{
    size_t places[WATCHPOINTS];
    int count;
    while ((count = pick_contenders(order, places)) > 0 && !order->has_failed &&
           (count > 1 || !order->suspects[places[0]].is_watched) &&
           watch_together(order, places, count))
        note_order(order, places, count);

    if (count == 0)
        return NULL;
    order->suspects[places[0]].is_taken = true;
    return &order->suspects[places[0]];
}
