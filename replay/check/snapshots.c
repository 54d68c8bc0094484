/* Tries save() and load(). */
#include "inquiry.h"

#include <inttypes.h>

enum {
    FEW_RESTORES = 8,
    MANY_RESTORES = 128,
    MOST_SAVES = 20000,
    MOST_ROLLBACKS = 2000,
};

/* About how long a game may spend in create(), over all the reloads of a trial. */
#define RELOAD_SECONDS 3.0

/* Odd, so that it does not keep step with a game that does something every 2 or 4 frames. */
static uint64_t interval_for(const struct inquiry *inquiry, double times)
{
    return (uint64_t)((double)inquiry->bench.sound_frames / (times > 1 ? times : 1)) | 1;
}

static double affordable_creates(const struct inquiry *inquiry)
{
    return RELOAD_SECONDS / inquiry->baseline.create_seconds;
}

static void end_saves_at(struct trial *trial, uint64_t frame)
{
    trial->control.last_reload = trial->varied.last_reload = frame;
}

static struct trial reloading(const struct inquiry *inquiry, enum reload reload, uint64_t interval)
{
    struct trial trial = whole_trial(inquiry, (struct probe_setup){.reload = reload});
    trial.control.reload_interval = trial.varied.reload_interval = interval;
    end_saves_at(&trial, UINT64_MAX);
    return trial;
}

/* The first save that, with those before it, is enough to make the difference. */
static void find_harmful_save(struct inquiry *inquiry, struct finding *finding)
{
    struct trial trial = finding->trial;
    uint64_t interval =
        trial.restore_interval ? trial.restore_interval : trial.varied.reload_interval;
    uint64_t low = 0, high = finding->first.frame / interval;
    while (low < high && !inquiry->broken) {
        uint64_t middle = low + (high - low) / 2;
        end_saves_at(&trial, middle * interval);
        if (repeats_difference(inquiry, &trial, &finding->first))
            high = middle;
        else
            low = middle + 1;
    }

    finding->has_save_frame = !inquiry->broken;
    finding->save_frame = high * interval;
    end_saves_at(&finding->trial, finding->save_frame);
}

static bool try_saves(struct inquiry *inquiry, enum mechanism mechanism, const char *condition,
                      const struct trial *trial)
{
    bool differs = experiment(inquiry, mechanism, condition, trial);
    if (is_guilty(inquiry, mechanism))
        find_harmful_save(inquiry, &inquiry->diagnosis->findings[mechanism]);
    return differs;
}

static void note_interval(struct inquiry *inquiry, uint64_t interval)
{
    if (interval > 1 && can_go_on(inquiry))
        texts_add(&inquiry->diagnosis->outcome.notes,
                  "save() and load() were tried every %" PRIu64
                  " frames; a shorter trace gets more",
                  interval);
}

/* Within one process, which is quick enough to be done often. If globals matter, the control makes
 * the same calls, on a game that it then throws away. */
static void try_reloading(struct inquiry *inquiry)
{
    uint64_t interval = interval_for(inquiry, affordable_creates(inquiry));
    struct trial trial = reloading(inquiry, RELOAD_IN_TURN, interval);
    if (is_guilty(inquiry, BY_EARLIER_SESSION)) {
        trial.control.reload = RELOAD_DECOY;
        trial.varied.reload = RELOAD_BESIDE;
    }

    if (!try_saves(inquiry, BY_SAVE_OMITS, "after save() and load() into a new game", &trial))
        note_interval(inquiry, interval);
}

/* In new processes, as a seek does. At other addresses, a pointer to code or to a static shows. */
static void try_restoring(struct inquiry *inquiry, bool is_only_way)
{
    double most =
        affordable_creates(inquiry) < MANY_RESTORES ? affordable_creates(inquiry) : MANY_RESTORES;
    struct trial trial = reloading(inquiry, RELOAD_NEVER, 0);
    trial.varied.addresses = is_guilty(inquiry, BY_ADDRESSES) ? ADDRESSES_FIXED : ADDRESSES_SHIFTED;
    trial.restore_interval =
        interval_for(inquiry, is_only_way && most > FEW_RESTORES ? most : FEW_RESTORES);

    const char *condition = "after save(), and load() in a new process";
    if (!try_saves(inquiry, BY_SAVE_OMITS, condition, &trial) && is_only_way)
        note_interval(inquiry, trial.restore_interval);
}

/* Each way is of use only where what else it changes is known not to matter. */
static void try_loading(struct inquiry *inquiry)
{
    bool can_reload =
        !is_guilty(inquiry, BY_ADDRESSES) && !(inquiry->baseline.flags & RTK_ONE_SESSION);
    if (can_reload)
        try_reloading(inquiry);
    if (!is_guilty(inquiry, BY_EARLIER_SESSION) && !is_guilty(inquiry, BY_SAVE_OMITS))
        try_restoring(inquiry, !can_reload);
}

static void try_rollback(struct inquiry *inquiry)
{
    struct trial trial = reloading(inquiry, RELOAD_ROLLBACK, interval_for(inquiry, MOST_ROLLBACKS));

    /* A run() cannot be called back once it has returned. */
    if (inquiry->baseline.has_loop)
        end_saves_at(&trial, trial.last_frame > LONGEST_ROLLBACK
                                 ? trial.last_frame - LONGEST_ROLLBACK - 1
                                 : 0);
    try_saves(inquiry, BY_ROLLBACK, "after load() into a game that has run on", &trial);
}

/* Each stage would only find the fault of the one before it again. */
void try_snapshots(struct inquiry *inquiry, bool rollback)
{
    struct trial saving = reloading(inquiry, RELOAD_SAVE_ONLY, interval_for(inquiry, MOST_SAVES));
    bool changes = try_saves(inquiry, BY_SAVE_CHANGES, "once save() has been called", &saving);
    if (!changes)
        try_loading(inquiry);
    if (!can_go_on(inquiry))
        return;

    struct texts *notes = &inquiry->diagnosis->outcome.notes;
    if (changes || !inquiry->diagnosis->findings[BY_SAVE_OMITS].tried)
        texts_add(notes, "load() cannot be tried until these are mended");
    else if (rollback && is_guilty(inquiry, BY_SAVE_OMITS))
        texts_add(notes, "a rollback cannot be tried until save() is mended");
    else if (rollback)
        try_rollback(inquiry);
}

/* A snapshot holds more than is published, and so may show the fault long before that does. */
void compare_snapshots(struct inquiry *inquiry)
{
    for (enum mechanism mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        struct finding *finding = &inquiry->diagnosis->findings[mechanism];
        if (!finding->has_trial || mechanisms[mechanism].cause == CAUSE_SAVE ||
            mechanism == BY_PILOT || finding->first.frame < 2 ||
            is_guilty(inquiry, BY_SAVE_CHANGES))
            continue;

        struct trial trial = finding->trial;
        trial.snapshot_interval = (finding->first.frame / MOST_SAVES) | 1;
        struct trial_result result = run_trial(inquiry, &trial);
        if (result.snapshots_differ_at < finding->first.frame)
            finding->snapshot_frame = result.snapshots_differ_at;
        trial_result_free(&result);
    }
}
