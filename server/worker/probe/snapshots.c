#include "probe.h"

#include "heap.h"
#include "host/host_private.h"
#include "inventory.h"

/* Netcode takes back a few frames, and a player who rewinds takes back many. */
static const unsigned rollback_depths[] = {7, 1, 3, 2, 8, 1, 5, 2, 4, 1, LONGEST_ROLLBACK};

static struct {
    struct buffer snapshot;
    uint64_t count;
    uint64_t last_frame; /* that one was taken before */
} taken;

static void note(enum activity activity)
{
    atomic_store_explicit(&probe.wire->activity, activity, memory_order_relaxed);
}

/* False if the game gives no snapshot here. */
static bool take_snapshot(struct buffer *snapshot)
{
    note(ACTIVITY_SAVE);
    snapshot->size = 0;
    buffer_reserve(snapshot, 1);
    size_t size = call_save(snapshot->data, snapshot->capacity);
    if (size > snapshot->capacity && size <= MAX_SNAPSHOT_BYTES) {
        buffer_reserve(snapshot, size);
        size = call_save(snapshot->data, snapshot->capacity);
    }
    snapshot->size = size <= snapshot->capacity ? size : 0;
    return snapshot->size > 0;
}

static bool load_snapshot(void *state)
{
    note(ACTIVITY_LOAD);
    return state && call_load(state, taken.snapshot.data, taken.snapshot.size);
}

/* The new game lies elsewhere than the old, so that a pointer in the snapshot dangles. */
static void *create_again(void)
{
    uint64_t frame = probe.host->frame;
    note(ACTIVITY_CREATE);
    heap_use(taken.count % 2 ? ZONE_RELOADED_GAME : ZONE_GAME);
    probe.host->frame = 0;
    probe.muted = true;
    void *state = call_create();
    probe.muted = false;
    probe.host->frame = frame;
    return state;
}

static bool reload(void)
{
    void *old = probe.state;
    if (probe.setup.reload == RELOAD_IN_TURN) {
        note(ACTIVITY_DESTROY);
        call_destroy(old);
        old = NULL;
    }

    void *fresh = create_again();
    bool loaded = load_snapshot(fresh);
    bool decoy = probe.setup.reload == RELOAD_DECOY;
    probe.state = decoy ? old : fresh;
    inventory.state = (uintptr_t)probe.state;
    call_destroy(decoy ? fresh : old);
    return loaded || decoy;
}

/* It guesses, as netcode does, that the held inputs stay as they are. */
static bool roll_back(void)
{
    uint64_t frame = probe.host->frame;
    unsigned depth = rollback_depths[taken.count % COUNT_OF(rollback_depths)];
    note(ACTIVITY_STEP);
    probe.muted = true;
    probe.would_end = false;
    for (probe.frames_ahead = 1; probe.frames_ahead <= depth && !probe.would_end;
         probe.frames_ahead++) {
        probe.host->frame = frame + probe.frames_ahead;
        call_step();

        /* A run() that has returned cannot be taken back. */
        if (host_state(host_of(probe.host))->end != END_NONE) {
            probe.wire->observations.ran_past_end = true;
            break;
        }
    }
    probe.frames_ahead = 0;
    probe.muted = false;
    probe.host->frame = frame;
    return load_snapshot(probe.state);
}

static bool save_and_load(void)
{
    if (!take_snapshot(&taken.snapshot) || probe.setup.reload == RELOAD_SAVE_ONLY)
        return true;

    taken.count++;
    if (probe.setup.reload == RELOAD_ROLLBACK ? roll_back() : reload())
        return true;
    (probe.services.fail)(probe.host, "load() refused what save() had just written");
    return false;
}

/* Before the first callback of a frame, the game is as the last frame left it. A rollback waits
 * for step(), as only that may see the inputs. */
bool use_snapshots(enum activity next)
{
    const struct probe_setup *setup = &probe.setup;
    uint64_t frame = probe.host->frame;
    if (setup->reload == RELOAD_NEVER || frame == taken.last_frame ||
        (frame - 1) % setup->reload_interval != 0 || frame - 1 > setup->last_reload ||
        (setup->reload == RELOAD_ROLLBACK && next == ACTIVITY_PILOT))
        return true;

    enum activity activity = probe.wire->activity;
    taken.last_frame = frame;
    probe.host->frame = frame - 1;
    bool goes_on = save_and_load();
    probe.host->frame = frame;
    note(activity);
    return goes_on;
}
