#include "clone_set.h"

#include <assert.h>

void clone_set_init(struct clone_set *set, size_t most, uint64_t interval)
{
    assert(most >= 2 && interval >= 1);
    *set = (struct clone_set){
        .clones = allocate(most, sizeof(struct session *)), .most = most, .interval = interval};
}

static uint64_t frame_at(const struct clone_set *set, size_t place)
{
    return set->clones[place]->frame.number;
}

static void drop(struct clone_set *set, size_t place)
{
    session_close(set->clones[place]);
    set->count--;
    memmove(set->clones + place, set->clones + place + 1,
            (set->count - place) * sizeof(struct session *));
}

void clone_set_free(struct clone_set *set)
{
    while (set->count > 0)
        drop(set, set->count - 1);
    free(set->clones);
    *set = (struct clone_set){0};
}

/* The clone whose loss leaves the shortest gap, once there is one at that later frame. */
static size_t least_missed(const struct clone_set *set, uint64_t frame)
{
    size_t best = set->count - 1;
    uint64_t shortest = frame - frame_at(set, best - 1);
    for (size_t i = set->count - 2; i > 0; i--) {
        uint64_t gap = frame_at(set, i + 1) - frame_at(set, i - 1);
        if (gap <= shortest) {
            shortest = gap;
            best = i;
        }
    }
    return best;
}

/* Clones that came closer than their fair share of the run would only push each other out. */
static void schedule(struct clone_set *set, uint64_t frame)
{
    assert(set->most >= 2);
    uint64_t share = (frame - (set->count ? frame_at(set, 0) : 0)) / set->most;
    set->next_due = frame + (share > set->interval ? share : set->interval);
}

void clone_set_offer(struct clone_set *set, struct session *session)
{
    uint64_t frame = session->frame.number;
    if (frame < set->next_due || session->end != END_NONE || frames_in_flight(session) > 0)
        return;
    assert(set->count == 0 || frame > frame_at(set, set->count - 1));

    struct session *clone = session_clone(session, &set->reason);
    set->refused = !clone;
    if (clone && set->count == set->most)
        drop(set, least_missed(set, frame));
    if (clone)
        set->clones[set->count++] = clone;
    schedule(set, frame);
}

static size_t count_up_to(const struct clone_set *set, uint64_t frame)
{
    size_t count = set->count;
    while (count > 0 && frame_at(set, count - 1) > frame)
        count--;
    return count;
}

struct session *clone_set_find(const struct clone_set *set, uint64_t frame)
{
    size_t count = count_up_to(set, frame);
    return count ? set->clones[count - 1] : NULL;
}

struct session *clone_set_fork(struct clone_set *set, uint64_t frame)
{
    /* One may have been killed, as when memory ran short. An earlier one will do. */
    for (size_t count = count_up_to(set, frame); count > 0; count--) {
        struct session *clone = session_clone(set->clones[count - 1], &set->reason);
        if (clone || session_is_alive(set->clones[count - 1]))
            return clone;
        drop(set, count - 1);
    }
    return NULL;
}

void clone_set_drop_after(struct clone_set *set, uint64_t frame)
{
    while (set->count > count_up_to(set, frame))
        drop(set, set->count - 1);
    if (set->count > 0)
        schedule(set, frame_at(set, set->count - 1));
    else
        set->next_due = 0;
}
