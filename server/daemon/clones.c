#include "clones.h"

#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "session/clone_set.h"

/* Fewer frames than these are replayed in about the time that a clone takes. */
#define SHORTEST_INTERVAL 512

struct clone_store {
    atomic_uint owners;
    _Atomic uint64_t first_frame; /* of a clone, or NO_FRAME */
    pthread_mutex_t mutex;
    struct clone_set set;
};

void clones_init(struct clones *clones, size_t most)
{
    *clones = (struct clones){.due = NO_FRAME};
    if (most == 0)
        return;

    struct clone_store *store = clones->own = allocate(1, sizeof *store);
    store->owners = 1;
    store->first_frame = NO_FRAME;
    pthread_mutex_init(&store->mutex, NULL);
    clone_set_init(&store->set, most, SHORTEST_INTERVAL);
}

void clones_start(struct clones *clones, uint64_t frame)
{
    if (clones->own && clones->due == NO_FRAME)
        clones->due = frame + SHORTEST_INTERVAL;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Its own comes last. Returns how many there are. */
static size_t list_stores(const struct clones *clones, uint64_t frame,
                          struct inherited_store useful[MOST_INHERITED_STORES + 1])
{
    size_t count = 0;
    for (size_t i = 0; i < clones->inherited_count; i++) {
        struct inherited_store each = clones->inherited[i];
        each.last_frame = earlier(each.last_frame, frame);
        if (each.store->first_frame <= each.last_frame)
            useful[count++] = each;
    }
    if (clones->own && clones->own->first_frame <= frame)
        useful[count++] = (struct inherited_store){clones->own, frame};
    return count;
}

void clones_inherit(struct clones *clones, const struct clones *parent, uint64_t frame)
{
    assert(clones->inherited_count == 0);
    struct inherited_store useful[MOST_INHERITED_STORES + 1];
    size_t count = list_stores(parent, frame, useful);
    if (count > 0)
        clones_start(clones, frame);

    /* With one too many, the second goes: the first still covers the start. */
    for (size_t i = 0; i < count; i++) {
        if (i == 1 && count > MOST_INHERITED_STORES)
            continue;
        useful[i].store->owners++;
        clones->inherited[clones->inherited_count++] = useful[i];
    }
}

static void release(struct clone_store *store)
{
    if (!store || --store->owners > 0)
        return;

    clone_set_free(&store->set);
    pthread_mutex_destroy(&store->mutex);
    free(store);
}

void clones_free(struct clones *clones)
{
    release(clones->own);
    for (size_t i = 0; i < clones->inherited_count; i++)
        release(clones->inherited[i].store);
    *clones = (struct clones){0};
}

/* Half of them are left to sessions and clients. A new one always gets the lowest free number. */
static bool descriptors_are_plenty(const struct session *session)
{
    struct rlimit limit;
    int lowest = fcntl(session->link.process.doorbell, F_DUPFD_CLOEXEC, 0);
    if (lowest >= 0)
        close(lowest);
    return lowest >= 0 && getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
           (rlim_t)lowest < limit.rlim_cur / 2;
}

void clones_offer(struct clones *clones, struct session *session)
{
    struct clone_store *store = clones->own;
    uint64_t frame = session->frame.number;
    assert(store && frames_in_flight(session) == 0);
    clones->due = frame + SHORTEST_INTERVAL;
    if (!descriptors_are_plenty(session))
        return;

    pthread_mutex_lock(&store->mutex);
    clone_set_offer(&store->set, session);
    if (store->set.count > 0)
        store->first_frame = store->set.clones[0]->frame.number;
    if (clone_set_next_due(&store->set) > frame)
        clones->due = clone_set_next_due(&store->set);
    pthread_mutex_unlock(&store->mutex);
}

struct session *clones_fork(const struct clones *clones, uint64_t frame, char **refusal)
{
    struct inherited_store useful[MOST_INHERITED_STORES + 1];
    struct session *clone = NULL;
    for (size_t i = list_stores(clones, frame, useful); !clone && i-- > 0;) {
        pthread_mutex_lock(&useful[i].store->mutex);
        clone = clone_set_fork(&useful[i].store->set, useful[i].last_frame);
        pthread_mutex_unlock(&useful[i].store->mutex);
    }
    if (clone || !clones->own || *refusal)
        return clone;

    pthread_mutex_lock(&clones->own->mutex);
    if (clones->own->set.refused)
        *refusal = copy_text(clones->own->set.reason.message);
    pthread_mutex_unlock(&clones->own->mutex);
    return NULL;
}
