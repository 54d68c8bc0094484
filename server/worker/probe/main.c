/* retick-probe MODULE: the worker of retick check. It stands between the host and the game, and
 * lets the game meet just the conditions that the supervisor asked for. */

#include "fp_mode.h"
#include "heap.h"
#include "host/host_private.h"
#include "inventory.h"
#include "os/clock.h"
#include "os/program_file.h"
#include "probe.h"
#include "side.h"
#include "surroundings.h"
#include "uses.h"
#include "worker/worker.h"

/* So much of the stack is filled before each callback. */
#define STACK_BYTES (32 * 1024)

_Thread_local bool in_host;

struct probe probe;

static uint64_t usual_fp_mode;
static uint64_t allocations; /* the game's, before the present callback */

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
    allocations = heap_allocations();
    in_host = false;
    fill_stack();
}

static void leave_game(enum activity activity)
{
    in_host = true;
    struct observations *seen = &probe.wire->observations;
    bool in_frame = activity == ACTIVITY_STEP || activity == ACTIVITY_PILOT;
    if (in_frame && !seen->allocating_frame && heap_allocations() != allocations)
        seen->allocating_frame = probe.host->frame;

    if (fp_mode() == usual_fp_mode)
        return;

    if (!seen->fp_change.activity)
        seen->fp_change = (struct fp_change){probe.host ? probe.host->frame : 0, activity,
                                             !fp_mode_rounds_as_usual()};
    if (!probe.setup.keeps_fp_mode)
        fp_mode_reset();
}

/* The services that allocate, or that would show a call of the probe's own. */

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

    /* What lasts a frame comes once, however far the game runs ahead. */
    if (probe.frames_ahead > 1 && rows && count &&
        !host_state(host_of(host))->schema.channels[channel].held)
        *count = 0;
    return rows;
}

static void finish(rtk_host *host)
{
    probe.would_end = true;
    if (!probe.frames_ahead)
        probe.services.finish(host);
}

static void fail_game(rtk_host *host, const char *message)
{
    inventory.failure = (uintptr_t)message;
    probe.would_end = true;
    if (!probe.frames_ahead)
        (probe.services.fail)(host, message);
}

static void yield(rtk_host *host)
{
    probe.services.yield(host);
    fill_stack();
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

void *call_create(void)
{
    enter_game();
    void *state = probe.game.create(probe.host);
    leave_game(ACTIVITY_CREATE);
    return state;
}

void call_destroy(void *state)
{
    enter_game();
    if (state)
        probe.game.destroy(state);
    in_host = true;
    fp_mode_reset(); /* no frame can depend on this one */
}

/* A program does its work in another process. */
static clockid_t work_clock = CLOCK_PROCESS_CPUTIME_ID;

static void *create(rtk_host *host)
{
    static unsigned sessions;
    bool is_earlier = probe.setup.earlier != EARLIER_NONE && sessions++ == 0;
    if (is_earlier && probe.setup.earlier == EARLIER_OTHER_SEED)
        host->seed++;
    heap_use(is_earlier ? ZONE_MODULE : ZONE_GAME);

    probe.host = host;
    probe.services = *host;
    host->declare = declare;
    host->depends = depends;
    host->input = input;
    host->publish = publish;
    host->finish = finish;
    host->fail = fail_game;
    host->yield = yield;

    double start = kernel_clock_seconds(work_clock);
    probe.state = call_create();
    inventory.state = (uintptr_t)probe.state;
    probe.wire->observations.create_seconds = kernel_clock_seconds(work_clock) - start;
    return probe.state;
}

static void destroy(void *outdated)
{
    (void)outdated;
    call_destroy(probe.state);
    probe.host = NULL;
}

size_t call_save(void *buffer, size_t capacity)
{
    enter_game();
    size_t size = probe.game.save(probe.state, buffer, capacity);
    leave_game(ACTIVITY_SAVE);
    return size;
}

static size_t save(void *outdated, void *buffer, size_t capacity)
{
    (void)outdated;
    return call_save(buffer, capacity);
}

bool call_load(void *state, const void *buffer, size_t size)
{
    enter_game();
    bool loaded = probe.game.load(state, buffer, size);
    leave_game(ACTIVITY_LOAD);
    return loaded;
}

static bool load(void *outdated, const void *buffer, size_t size)
{
    (void)outdated;
    return call_load(probe.state, buffer, size);
}

static void pilot(void *outdated, rtk_host *host)
{
    (void)outdated;
    if (probe.setup.pilot == PILOT_OFF || !use_snapshots(ACTIVITY_PILOT))
        return;

    probe.muted = probe.setup.pilot == PILOT_MUTED;
    enter_game();
    probe.game.pilot(probe.state, host);
    leave_game(ACTIVITY_PILOT);
    probe.muted = false;
}

void call_step(void)
{
    enter_game();
    probe.game.step(probe.state, probe.host);
    leave_game(ACTIVITY_STEP);
}

static void step(void *outdated, rtk_host *host)
{
    (void)outdated;
    (void)host;
    if (use_snapshots(ACTIVITY_STEP))
        call_step();
}

/* It is run() that create() and step() go on with, and it has a stack of its own to fill. */
static void run(rtk_host *host)
{
    fill_stack();
    probe.game.run(host);
}

static void before_loading(struct wire *wire)
{
    probe.wire = wire;
    probe.setup = wire->setup;
    usual_fp_mode = fp_mode();
    wire->observations.landmark = (uintptr_t)&probe ^ (uintptr_t)__builtin_frame_address(0) << 1;
    uses_set_up(wire);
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
    game->run = game->run ? run : NULL;
}

int main(int argc, char **argv)
{
    in_host = true;
    if (argc > 1 && is_program(argv[1]))
        work_clock = CLOCK_MONOTONIC;
    return worker_main(&(struct worker_hooks){before_loading, after_loading}, argc, argv);
}
