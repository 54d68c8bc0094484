#include "virtual_clock.h"

#include <retick/random.h>
#include <stdatomic.h>

#include "host/host.h"

/* About 146 years. A longer sleep, or a later frame, gets no further. */
#define END_OF_TIME (UINT64_C(1) << 62)

/* The pace of RTK_VIRTUAL_CLOCK, from 2000-01-01 00:00 UTC. Traces rest on it, so it is frozen. */
static const struct clock_pace game_pace = {946684800, NANOSECONDS, 0, 1000, 0};

/* Each has entropy of its own in every frame, so that none can move what step() draws. */
enum caller {
    CALLER_STEP, /* and create() */
    CALLER_PILOT,
    CALLER_OTHER,
    CALLERS,
};

void (*stand_in_observer)(enum machine_use use, const char *function);

static struct {
    const struct clock_pace *pace; /* NULL while time is real */
    _Atomic uint64_t elapsed;
    atomic_bool missed;
    bool loaded; /* the game's flags are known */

    rtk_game game; /* the real callbacks */
    rtk_host *host;
    _Atomic uint64_t seed;
    uint64_t lag; /* by how much all earlier frames together overran their time */
    rtk_random entropy;
    _Atomic uint64_t other_draws;
} virtual;

static _Thread_local struct {
    bool runs_callbacks;
    bool bypasses;
    uint64_t elapsed; /* as far as one of the other threads has seen */
} thread;

static bool is_games(void)
{
    return virtual.pace == &game_pace;
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t capped(uint64_t time)
{
    return time < END_OF_TIME ? time : END_OF_TIME;
}

void virtual_clock_start(const struct clock_pace *pace)
{
    if (!is_games())
        virtual.pace = pace;
}

void virtual_clock_set_frame(uint64_t frame)
{
    thread.runs_callbacks = true;
    if (is_games())
        return;
    virtual.elapsed = frame * virtual.pace->per_frame;
    virtual.entropy = rtk_random_seed(0, frame);
}

void virtual_clock_start_for_game(void)
{
    virtual.pace = &game_pace;
    thread.runs_callbacks = true;
}

bool virtual_clock_was_missed(void)
{
    return virtual.missed;
}

void virtual_clock_bypass(bool bypass)
{
    thread.bypasses = bypass;
}

/* False for a call of the worker's own. */
static bool notice(enum machine_use use, const char *function)
{
    if (thread.bypasses)
        return false;
    if (!is_games() && !virtual.missed)
        virtual.missed = true;
    if (stand_in_observer)
        stand_in_observer(use, function);
    return true;
}

/* Returns the time before. */
static uint64_t advance(uint64_t span)
{
    uint64_t before = later(virtual.elapsed, thread.elapsed);
    if (thread.runs_callbacks)
        virtual.elapsed = capped(before + span);
    else
        thread.elapsed = capped(before + span);
    return before;
}

static uint64_t origin(clockid_t clock)
{
    bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    uint64_t start = virtual.pace->start;
    return is_date ? virtual.pace->date * NANOSECONDS + start % NANOSECONDS : start;
}

static struct timespec timespec_of(uint64_t time)
{
    return (struct timespec){(time_t)(time / NANOSECONDS), (long)(time % NANOSECONDS)};
}

static uint64_t nanoseconds_of(struct timespec time)
{
    if (time.tv_sec < 0)
        return 0;
    if ((uint64_t)time.tv_sec >= END_OF_TIME / NANOSECONDS)
        return END_OF_TIME;
    return (uint64_t)time.tv_sec * NANOSECONDS + (uint64_t)time.tv_nsec;
}

bool virtual_clock_read(const char *function, clockid_t clock, struct timespec *time)
{
    if (!notice(USES_CLOCK, function) || !virtual.pace)
        return false;
    *time = timespec_of(origin(clock) + advance(virtual.pace->per_look));
    return true;
}

bool virtual_clock_span_until(clockid_t clock, struct timespec *deadline)
{
    if (!virtual.pace || thread.bypasses)
        return false;
    uint64_t now = origin(clock) + advance(0);
    *deadline = timespec_of(later(nanoseconds_of(*deadline), now) - now);
    return true;
}

/* Another thread really sleeps as well, or one that polls would take a whole core. */
bool virtual_clock_sleep(const char *function, struct timespec span)
{
    bool valid = span.tv_sec >= 0 && (uint64_t)span.tv_nsec < NANOSECONDS;
    if (!notice(USES_SLEEP, function) || !is_games() || !valid)
        return false;

    advance(nanoseconds_of(span));
    return thread.runs_callbacks;
}

bool virtual_clock_wants_entropy(void)
{
    return is_games() || stand_in_observer || !virtual.loaded;
}

bool virtual_clock_entropy(const char *function, void *data, size_t size)
{
    if (!notice(USES_ENTROPY, function) || !virtual.pace)
        return false;

    rtk_random apart;
    rtk_random *source = &virtual.entropy;
    if (!thread.runs_callbacks) {
        apart = rtk_random_seed(virtual.seed, ~virtual.other_draws++);
        source = &apart;
    }
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t bits = rtk_random_bits(source) ^ virtual.pace->entropy_mask;
        memcpy((uint8_t *)data + done, &bits,
               size - done < sizeof bits ? size - done : sizeof bits);
    }
    return true;
}

/* Rounded up, so that a game that divides by its own period gets the frame's number back. */
static uint64_t frame_start(uint64_t frame)
{
    double rate = host_state(host_of(virtual.host))->schema.frames_per_second;
    double exact = rate > 0 ? (double)frame * (double)NANOSECONDS / rate : 0;
    uint64_t whole = exact < (double)END_OF_TIME ? (uint64_t)exact : END_OF_TIME;
    return capped(whole + ((double)whole < exact) + virtual.lag);
}

static void begin(enum caller caller, uint64_t frame)
{
    virtual.elapsed = frame_start(frame);
    virtual.entropy = rtk_random_seed(virtual.seed, frame * CALLERS + caller);
}

/* A frame lasts one period, or as long as it slept if that is longer. So the clock never goes back,
 * and a game that paces itself by sleeping does not see it run twice as fast. */
static void end_frame(void)
{
    uint64_t next = frame_start(virtual.host->frame + 1);
    virtual.lag += later(virtual.elapsed, next) - next;
}

static void *create(rtk_host *host)
{
    virtual.host = host;
    virtual.seed = host->seed;
    virtual.lag = 0;
    begin(CALLER_STEP, 0);
    void *game = virtual.game.create(host);
    end_frame();
    return game;
}

static void step(void *game, rtk_host *host)
{
    begin(CALLER_STEP, host->frame);
    virtual.game.step(game, host);
    end_frame();
}

static void pilot(void *game, rtk_host *host)
{
    begin(CALLER_PILOT, host->frame);
    virtual.game.pilot(game, host);
}

/* The lag follows the game's own bytes. */
static size_t save(void *game, void *buffer, size_t capacity)
{
    size_t room = capacity > sizeof virtual.lag ? capacity - sizeof virtual.lag : 0;
    begin(CALLER_OTHER, virtual.host->frame + 1);
    size_t size = virtual.game.save(game, buffer, room);
    if (size > 0 && size <= room)
        memcpy((uint8_t *)buffer + size, &virtual.lag, sizeof virtual.lag);
    return size == 0 || size > MAX_SNAPSHOT_BYTES ? size : size + sizeof virtual.lag;
}

static bool load(void *game, const void *buffer, size_t size)
{
    if (size <= sizeof virtual.lag)
        return false;

    size -= sizeof virtual.lag;
    memcpy(&virtual.lag, (const uint8_t *)buffer + size, sizeof virtual.lag);
    virtual.lag = capped(virtual.lag);
    begin(CALLER_OTHER, virtual.host->frame + 1);
    return virtual.game.load(game, buffer, size);
}

void virtual_clock_adopt(rtk_game *game)
{
    virtual.loaded = true;
    if (!(game->flags & RTK_VIRTUAL_CLOCK))
        return;

    virtual_clock_start_for_game();
    virtual.game = *game;
    game->create = create;
    game->step = step;
    game->pilot = game->pilot ? pilot : NULL;
    game->save = game->save ? save : NULL;
    game->load = game->load ? load : NULL;
}
