/* retick-probe MODULE: the worker of retick check. It stands between the host and the game, and
 * lets the game meet just the conditions that the supervisor asked for. */

#include "fp_mode.h"
#include "heap.h"
#include "inventory.h"
#include "side.h"
#include "surroundings.h"
#include "worker/worker.h"

/* So much of the stack is filled before each callback. */
#define STACK_BYTES (32 * 1024)

_Thread_local bool in_host;

static struct {
    struct wire *wire;
    struct probe_setup setup;
    uint64_t usual_fp_mode;

    rtk_game game;     /* the real callbacks */
    rtk_host services; /* the real services */
    rtk_host *host;
    void *state;
    bool muted; /* what the game tells the host is dropped */

    uint64_t allocations; /* the game's, before the present callback */
    unsigned sessions;
    uint64_t reloads;
    uint64_t last_reload; /* the frame that it came before */
    struct buffer snapshot;
} probe;

__attribute__((noinline)) static void fill_stack(void)
{
    uint8_t stack[STACK_BYTES];
    memset(stack, probe.setup.stack_fill, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory"); /* or it would be optimized away */
}

/* Inlined, so that the stack is filled from just where the callback's frame will begin. */
__attribute__((always_inline)) static inline void enter_game(void)
{
    surroundings_set_frame(probe.host ? probe.host->frame : 0);
    probe.allocations = heap_allocations();
    in_host = false;
    fill_stack();
}

static void leave_game(enum activity activity)
{
    in_host = true;
    struct observations *seen = &probe.wire->observations;
    bool in_frame = activity == ACTIVITY_STEP || activity == ACTIVITY_PILOT;
    if (in_frame && !seen->allocating_frame && heap_allocations() != probe.allocations)
        seen->allocating_frame = probe.host->frame;

    if (fp_mode() == probe.usual_fp_mode)
        return;

    if (!seen->fp_change.activity)
        seen->fp_change = (struct fp_change){probe.host ? probe.host->frame : 0, activity,
                                             !fp_mode_rounds_as_usual()};
    if (!probe.setup.keeps_fp_mode)
        fp_mode_reset();
}

/* The services that allocate, or that would show a second create(). */

static void declare(rtk_host *host, double rate, const rtk_channel *channels, uint32_t count)
{
    in_host = true;
    if (!probe.muted)
        probe.services.declare(host, rate, channels, count);
    in_host = false;
}

static void depends(rtk_host *host, const char *name, const char *version)
{
    in_host = true;
    if (!probe.muted)
        probe.services.depends(host, name, version);
    in_host = false;
}

static const void *input(rtk_host *host, uint32_t channel, uint32_t *count)
{
    in_host = true;
    const void *rows = probe.services.input(host, channel, count);
    in_host = false;
    return rows;
}

static void publish(rtk_host *host, uint32_t channel, const void *rows, uint32_t count)
{
    in_host = true;
    if (channel < MAX_CHANNELS)
        inventory.published[channel] = (uintptr_t)rows;
    if (!probe.muted)
        probe.services.publish(host, channel, rows, count);
    in_host = false;
}

/* The callbacks. The host's pointer to the state may be out of date, so they use the probe's. */

static void *create_state(void)
{
    enter_game();
    void *state = probe.game.create(probe.host);
    leave_game(ACTIVITY_CREATE);
    return state;
}

static void destroy_state(void *state)
{
    enter_game();
    if (state)
        probe.game.destroy(state);
    in_host = true;
    fp_mode_reset(); /* no frame can depend on this one */
}

static void *create(rtk_host *host)
{
    bool is_earlier = probe.setup.earlier != EARLIER_NONE && probe.sessions++ == 0;
    if (is_earlier && probe.setup.earlier == EARLIER_OTHER_SEED)
        host->seed++;
    heap_use(is_earlier ? ZONE_MODULE : ZONE_GAME);

    probe.host = host;
    probe.services = *host;
    host->declare = declare;
    host->depends = depends;
    host->input = input;
    host->publish = publish;

    double start = real_processor_seconds();
    probe.state = create_state();
    inventory.state = (uintptr_t)probe.state;
    probe.wire->observations.create_seconds = real_processor_seconds() - start;
    return probe.state;
}

static void destroy(void *outdated)
{
    (void)outdated;
    destroy_state(probe.state);
    probe.host = NULL;
}

static size_t save(void *outdated, void *buffer, size_t capacity)
{
    (void)outdated;
    enter_game();
    size_t size = probe.game.save(probe.state, buffer, capacity);
    leave_game(ACTIVITY_SAVE);
    return size;
}

static bool load_into(void *state, const void *buffer, size_t size)
{
    enter_game();
    bool loaded = probe.game.load(state, buffer, size);
    leave_game(ACTIVITY_LOAD);
    return loaded;
}

static bool load(void *outdated, const void *buffer, size_t size)
{
    (void)outdated;
    return load_into(probe.state, buffer, size);
}

/* False if the game gives no snapshot here. */
static bool take_snapshot(struct buffer *snapshot)
{
    snapshot->size = 0;
    buffer_reserve(snapshot, 1);
    size_t size = save(NULL, snapshot->data, snapshot->capacity);
    if (size > snapshot->capacity && size <= MAX_SNAPSHOT_BYTES) {
        buffer_reserve(snapshot, size);
        size = save(NULL, snapshot->data, snapshot->capacity);
    }
    snapshot->size = size <= snapshot->capacity ? size : 0;
    return snapshot->size > 0;
}

/* The new game lies elsewhere than the old, so that a pointer in the snapshot dangles. */
static void *create_again(void)
{
    uint64_t frame = probe.host->frame;
    heap_use(probe.reloads++ % 2 ? ZONE_GAME : ZONE_RELOADED_GAME);
    probe.host->frame = 0;
    probe.muted = true;
    void *state = create_state();
    probe.muted = false;
    probe.host->frame = frame;
    return state;
}

static void note(enum activity activity)
{
    atomic_store_explicit(&probe.wire->activity, activity, memory_order_relaxed);
}

static bool reload(void)
{
    note(ACTIVITY_SAVE);
    if (!take_snapshot(&probe.snapshot))
        return true;

    void *old = probe.state;
    if (probe.setup.reload == RELOAD_IN_TURN) {
        note(ACTIVITY_DESTROY);
        destroy_state(old);
        old = NULL;
    }

    note(ACTIVITY_CREATE);
    void *fresh = create_again();
    note(ACTIVITY_LOAD);
    bool loaded = fresh && load_into(fresh, probe.snapshot.data, probe.snapshot.size);

    bool decoy = probe.setup.reload == RELOAD_DECOY;
    probe.state = decoy ? old : fresh;
    inventory.state = (uintptr_t)probe.state;
    destroy_state(decoy ? fresh : old);
    if (!loaded && !decoy)
        (probe.services.fail)(probe.host, "load() refused what save() had just written");
    return loaded || decoy;
}

/* Before the first callback of a frame, the game is as the last frame left it. */
static bool reload_if_due(enum activity next)
{
    uint64_t frame = probe.host->frame;
    if (probe.setup.reload == RELOAD_NEVER || frame == probe.last_reload ||
        (frame - 1) % probe.setup.reload_interval != 0)
        return true;

    probe.last_reload = frame;
    probe.host->frame = frame - 1;
    bool reloaded = reload();
    probe.host->frame = frame;
    note(next);
    return reloaded;
}

static void pilot(void *outdated, rtk_host *host)
{
    (void)outdated;
    if (probe.setup.pilot == PILOT_OFF || !reload_if_due(ACTIVITY_PILOT))
        return;

    probe.muted = probe.setup.pilot == PILOT_MUTED;
    enter_game();
    probe.game.pilot(probe.state, host);
    leave_game(ACTIVITY_PILOT);
    probe.muted = false;
}

static void step(void *outdated, rtk_host *host)
{
    (void)outdated;
    if (!reload_if_due(ACTIVITY_STEP))
        return;

    enter_game();
    probe.game.step(probe.state, host);
    leave_game(ACTIVITY_STEP);
}

static void before_loading(struct wire *wire)
{
    probe.wire = wire;
    probe.setup = wire->setup;
    probe.usual_fp_mode = fp_mode();
    heap_set_up(&probe.setup);
    surroundings_set_up(&probe.setup);
    heap_use(ZONE_MODULE);
    enter_game();
}

static void after_loading(rtk_game *game)
{
    leave_game(ACTIVITY_LOADING);
    probe.game = *game;
    probe.wire->observations.inventory = (uintptr_t)&inventory;
    inventory.step = (uintptr_t)game->step;
    game->create = create;
    game->step = step;
    game->destroy = destroy;
    game->save = game->save ? save : NULL;
    game->load = game->load ? load : NULL;
    game->pilot = game->pilot ? pilot : NULL;
}

int main(int argc, char **argv)
{
    in_host = true;
    return worker_main(&(struct worker_hooks){before_loading, after_loading}, argc, argv);
}
