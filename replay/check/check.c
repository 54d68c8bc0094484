#include "check.h"

#include <inttypes.h>

#include "replay/suite/unused_options.h"
#include "session/installation.h"
#include "trial.h"

/* As a float the first is 12.08, so it shows in a sum. The second is NaN, or -1. */
enum {
    PLAUSIBLE_FILL = 0x41,
    ALL_ONES_FILL = 0xff,
};

enum {
    /* A difference is blamed only if it comes again so often, and never without the variation. */
    CONFIRMATIONS = 4,
    FEW_RESTORES = 8,
    MANY_RESTORES = 128,
    EXPECTED_TRIALS = 7, /* of a game that is deterministic, for the progress bar */
};

/* About how long a game may spend in create(), over all the reloads of a trial. */
#define RELOAD_SECONDS 3.0

struct variation {
    enum cause cause;
    const char *condition;
    struct probe_setup setup;
};

static const struct variation variations[] = {
    {CAUSE_HEAP, "with new memory full of 0x41", {.heap_fill = PLAUSIBLE_FILL}},
    {CAUSE_HEAP, "with new memory full of 0xff", {.heap_fill = ALL_ONES_FILL}},
    {CAUSE_STACK, "with the stack full of 0x41", {.stack_fill = PLAUSIBLE_FILL}},
    {CAUSE_STACK, "with the stack full of 0xff", {.stack_fill = ALL_ONES_FILL}},
    {CAUSE_PROCESS, "at other addresses", {.addresses = ADDRESSES_REVERSED}},
    {CAUSE_PROCESS, "at other addresses", {.addresses = ADDRESSES_SHIFTED}},
    {CAUSE_PROCESS, "with another clock and process id", {.other_clock = true}},
    {CAUSE_GLOBAL, "after an earlier session", {.earlier = EARLIER_SAME_SEED}},
    {CAUSE_GLOBAL, "after a session with another seed", {.earlier = EARLIER_OTHER_SEED}},
};

/* All of those at once. If neither shows anything, there is no need to try them one by one. */
static const struct probe_setup screens[] = {
    {PLAUSIBLE_FILL, PLAUSIBLE_FILL, ADDRESSES_REVERSED, true, .earlier = EARLIER_SAME_SEED},
    {ALL_ONES_FILL, ALL_ONES_FILL, ADDRESSES_SHIFTED, true, .earlier = EARLIER_OTHER_SEED},
};

struct inquiry {
    struct bench bench;
    struct diagnosis *diagnosis;
    struct trial_result baseline; /* of two runs that are both held still */
    unsigned trials;

    bool erratic; /* runs differ with all held still, so no experiment can tell any more */
    bool addresses_matter;
    bool broken;
    struct error error;
};

static bool can_go_on(const struct inquiry *inquiry)
{
    return !inquiry->broken && !inquiry->erratic;
}

static bool is_guilty(const struct inquiry *inquiry, enum cause cause)
{
    return inquiry->diagnosis->findings[cause].first.found;
}

static struct trial whole_trial(const struct inquiry *inquiry, struct probe_setup varied)
{
    /* A hang is waited for only once. */
    bool hangs = inquiry->baseline.fault_verdict == VERDICT_HUNG;
    uint64_t last = hangs ? inquiry->bench.sound_frames : inquiry->bench.job->trace->last_frame;
    return (struct trial){.varied = varied, .last_frame = last};
}

static struct trial_result run(struct inquiry *inquiry, const struct trial *trial)
{
    struct trial_result result = {0};
    if (!inquiry->broken)
        inquiry->broken = !trial_run(&inquiry->bench, trial, &result, &inquiry->error);

    struct job *job = inquiry->bench.job;
    job_progress(job, job->trace->last_frame * ++inquiry->trials / EXPECTED_TRIALS);
    return result;
}

static void blame(struct inquiry *inquiry, enum cause cause, const char *condition,
                  const struct difference *first)
{
    struct finding *finding = &inquiry->diagnosis->findings[cause];
    finding->tried = true;
    if (finding->first.found && finding->first.frame <= first->frame)
        return;

    difference_free(&finding->first);
    free(finding->condition);
    difference_copy(&finding->first, first);
    finding->condition = copy_text(condition);
}

static void blame_chance(struct inquiry *inquiry, const struct difference *first)
{
    inquiry->erratic = true;
    blame(inquiry, CAUSE_PROCESS, "from one run to the next (threads, or a source of chance)",
          first);
}

/* Chance can make any variation look guilty once. A real cause acts in the same frame every time.
 */
static bool is_repeatable(struct inquiry *inquiry, struct trial trial,
                          const struct difference *first)
{
    trial.last_frame = first->frame + (first->frame < trial.last_frame);
    struct trial still = {trial.control, trial.control, trial.add_pilot, trial.last_frame, 0};

    bool repeatable = true;
    for (int i = 0; repeatable && i < CONFIRMATIONS; i++) {
        struct trial_result with = run(inquiry, &trial);
        struct trial_result without = run(inquiry, &still);
        repeatable = with.first.found && with.first.frame == first->frame && !without.first.found;
        trial_result_free(&with);
        trial_result_free(&without);
    }
    return repeatable;
}

/* True if it made a difference. */
static bool experiment(struct inquiry *inquiry, enum cause cause, const char *condition,
                       const struct trial *trial)
{
    if (!can_go_on(inquiry))
        return false;

    struct trial_result result = run(inquiry, trial);
    bool differs = result.first.found;
    inquiry->diagnosis->findings[cause].tried |= !result.inconclusive;
    if (differs && (cause == CAUSE_PROCESS || is_repeatable(inquiry, *trial, &result.first)))
        blame(inquiry, cause, condition, &result.first);
    else if (differs && !inquiry->broken)
        blame_chance(inquiry, &result.first);
    trial_result_free(&result);
    return differs;
}

static void take_baseline(struct inquiry *inquiry)
{
    struct trial trial = whole_trial(inquiry, (struct probe_setup){0});
    inquiry->baseline = run(inquiry, &trial);

    const struct trial_result *baseline = &inquiry->baseline;
    inquiry->bench.sound_frames =
        baseline->fault.found ? baseline->fault.frame - 1 : trial.last_frame;
    if (baseline->first.found)
        blame_chance(inquiry, &baseline->first);
}

static void try_variations(struct inquiry *inquiry)
{
    struct trial_result screened = {0};
    for (size_t i = 0; i < COUNT_OF(screens) && !screened.first.found && !screened.inconclusive;
         i++) {
        struct trial trial = whole_trial(inquiry, screens[i]);
        trial_result_free(&screened);
        screened = run(inquiry, &trial);
    }

    bool suspect = screened.first.found || screened.inconclusive;
    bool explained = false;
    for (const struct variation *each = variations; each < variations + COUNT_OF(variations);
         each++) {
        struct trial trial = whole_trial(inquiry, each->setup);
        bool differs = suspect && experiment(inquiry, each->cause, each->condition, &trial);
        inquiry->diagnosis->findings[each->cause].tried |= !suspect;
        inquiry->addresses_matter |= differs && each->setup.addresses != ADDRESSES_FIXED;
        explained |= differs;
    }

    if (screened.first.found && !explained && !inquiry->broken)
        blame_chance(inquiry, &screened.first);
    trial_result_free(&screened);
}

/* Odd, so that it does not keep step with a game that does something every 2 or 4 frames. */
static uint64_t interval_for(const struct inquiry *inquiry, double times)
{
    return (uint64_t)((double)inquiry->bench.sound_frames / (times > 1 ? times : 1)) | 1;
}

/* Within one process, which is quick enough to be done often. If globals matter, the control makes
 * the same calls, on a game that it then throws away. */
static void try_reloading(struct inquiry *inquiry)
{
    uint64_t interval =
        interval_for(inquiry, RELOAD_SECONDS / inquiry->baseline.seen.create_seconds);
    struct trial trial = whole_trial(inquiry, (struct probe_setup){.reload = RELOAD_IN_TURN});
    if (is_guilty(inquiry, CAUSE_GLOBAL)) {
        trial.control.reload = RELOAD_DECOY;
        trial.varied.reload = RELOAD_BESIDE;
    }
    trial.control.reload_interval = trial.varied.reload_interval = interval;

    if (!experiment(inquiry, CAUSE_SAVE, "after save() and load() into a new game", &trial) &&
        interval > 1 && can_go_on(inquiry))
        texts_add(&inquiry->diagnosis->outcome.notes,
                  "save() and load() were tried every %" PRIu64
                  " frames; a shorter trace gets more",
                  interval);
}

/* In new processes, as a seek does. At other addresses, a pointer to code or to a static shows. */
static void try_restoring(struct inquiry *inquiry)
{
    bool alone = inquiry->addresses_matter;
    struct trial trial = whole_trial(inquiry, (struct probe_setup){0});
    trial.varied.addresses = alone ? ADDRESSES_FIXED : ADDRESSES_SHIFTED;
    trial.restore_interval = interval_for(inquiry, alone ? MANY_RESTORES : FEW_RESTORES);
    experiment(inquiry, CAUSE_SAVE, "after save(), and load() in a new process", &trial);
}

/* Each way is of use only where what else it changes is known not to matter. */
static void try_snapshots(struct inquiry *inquiry)
{
    if (!inquiry->addresses_matter)
        try_reloading(inquiry);
    if (!is_guilty(inquiry, CAUSE_GLOBAL) && !is_guilty(inquiry, CAUSE_SAVE))
        try_restoring(inquiry);
}

/* A changed mode is a fault even where no value in this trace shows it. */
static void try_fp_mode(struct inquiry *inquiry)
{
    const struct fp_change *change = &inquiry->baseline.seen.fp_change;
    inquiry->diagnosis->findings[CAUSE_FP_MODE].tried = true;
    if (!change->activity)
        return;

    char *condition = format_text(
        "%s changed %s", change->rounding ? "the rounding mode" : "the floating-point mode",
        activity_place(change->activity));
    struct trial trial = whole_trial(inquiry, (struct probe_setup){.keeps_fp_mode = true});
    experiment(inquiry, CAUSE_FP_MODE, condition, &trial);

    char message[] = "no value in this trace shows it yet";
    struct difference unseen = {true, change->frame, change->frame, .message = message};
    if (!is_guilty(inquiry, CAUSE_FP_MODE))
        blame(inquiry, CAUSE_FP_MODE, condition, &unseen);
    free(condition);
}

static void try_pilot(struct inquiry *inquiry)
{
    struct trial trial = whole_trial(inquiry, (struct probe_setup){.pilot = PILOT_MUTED});
    trial.control.pilot = PILOT_OFF;
    trial.add_pilot = true;
    experiment(inquiry, CAUSE_PILOT, "once pilot() has run", &trial);
}

static bool any_guilt(const struct inquiry *inquiry)
{
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        if (is_guilty(inquiry, cause))
            return true;
    }
    return false;
}

/* What is the same in all of today's runs, such as a file, shows only against the recording. */
static void compare_with_recording(struct inquiry *inquiry)
{
    struct job *job = inquiry->bench.job;
    struct playback playback;
    struct outcome outcome = {0};
    inquiry->broken = !job_play(job, job->trace, &job->suite->modules, &playback, &inquiry->error);
    if (!inquiry->broken)
        playback_verify(&playback, (struct source_options){0},
                        (struct lockstep_options){.stop_at_difference = true}, &outcome);

    if (outcome.verdict == VERDICT_DIVERGED && playback_is_same_build(&playback))
        blame(inquiry, CAUSE_PROCESS, "against the recording, which this same build made",
              &outcome.first);
    else if (outcome.verdict == VERDICT_DIVERGED)
        texts_add(&inquiry->diagnosis->outcome.notes,
                  "another build recorded this trace, and differs from frame %" PRIu64
                  ": see retick verify",
                  outcome.first.frame);
    outcome_free(&outcome);
    playback_close(&playback);
}

static void investigate(struct inquiry *inquiry)
{
    take_baseline(inquiry);
    if (can_go_on(inquiry))
        try_variations(inquiry);
    if (inquiry->baseline.has_snapshots)
        try_snapshots(inquiry);
    if (!inquiry->broken)
        try_fp_mode(inquiry);
    if (inquiry->baseline.has_pilot)
        try_pilot(inquiry);
    if (!inquiry->broken && !any_guilt(inquiry) && !inquiry->baseline.fault.found)
        compare_with_recording(inquiry);
}

static void judge(const struct inquiry *inquiry, struct outcome *outcome)
{
    const struct trial_result *baseline = &inquiry->baseline;
    if (any_guilt(inquiry))
        outcome->verdict = VERDICT_NONDETERMINISTIC;
    else if (baseline->fault.found)
        outcome_fault(outcome, baseline->fault_verdict, baseline->fault.frame,
                      baseline->fault.message);

    if (baseline->seen.allocating_frame)
        texts_add(&outcome->notes,
                  "the game allocates while it plays, first in frame %" PRIu64 "; that is allowed",
                  baseline->seen.allocating_frame);
    if (inquiry->erratic)
        texts_add(&outcome->notes, "other causes cannot be told apart until that is mended");
    else if (baseline->has_snapshots && !inquiry->diagnosis->findings[CAUSE_SAVE].tried &&
             !inquiry->broken)
        texts_add(&outcome->notes, "save() cannot be tried until these are mended");
    if (inquiry->broken)
        outcome_fail(outcome, &inquiry->error);
    outcome_pass(outcome);
}

static void check_job(struct job *job, struct diagnosis *diagnosis)
{
    struct inquiry inquiry = {.diagnosis = diagnosis};
    char *module = modules_find(&job->suite->modules, job->trace->header.game, &inquiry.error);
    char *probe = probe_for(job->suite->launch.worker);
    inquiry.bench = (struct bench){.job = job, .module = module, .probe = probe};
    inquiry.broken = !module;

    investigate(&inquiry);
    judge(&inquiry, &diagnosis->outcome);
    if (!job->trace->whole)
        outcome_fail(&diagnosis->outcome, &job->trace->flaw);

    trial_result_free(&inquiry.baseline);
    free(probe);
    free(module);
}

void check_suite(struct suite *suite, struct diagnosis *diagnosis)
{
    struct job job;
    struct error error;
    *diagnosis = (struct diagnosis){0};
    if (job_open(&job, suite, &suite->entries[0], &diagnosis->outcome))
        check_job(&job, diagnosis);

    if (job.trace &&
        (!suite_check_assignments(suite, &error) || !suite_check_patterns(suite, false, &error) ||
         !suite_check_modules(suite, &suite->modules, &error)))
        outcome_fail(&diagnosis->outcome, &error);
    for (size_t i = 0; i < suite->notes.count; i++)
        texts_add(&diagnosis->outcome.notes, "%s", suite->notes.items[i]);
    job_close(&job);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    outcome_free(&diagnosis->outcome);
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        difference_free(&diagnosis->findings[cause].first);
        free(diagnosis->findings[cause].condition);
    }
}
