#include "inquiry.h"

#include <inttypes.h>

#include "os/program_file.h"
#include "replay/suite/unused_options.h"
#include "session/installation.h"
#include "uses.h"

static void take_baseline(struct inquiry *inquiry)
{
    struct trial trial = whole_trial(inquiry, (struct probe_setup){0});
    trial.uses = inquiry->diagnosis->uses;
    inquiry->baseline = run_trial(inquiry, &trial);
    if (inquiry->is_program)
        forget_bridge(inquiry);

    const struct trial_result *baseline = &inquiry->baseline;
    inquiry->bench.sound_frames =
        baseline->fault.found ? baseline->fault.frame - 1 : trial.last_frame;
    if (baseline->first.found)
        blame_chance(inquiry, &baseline->first);
}

/* A changed mode is a fault even where no value in this trace shows it. */
static void try_fp_mode(struct inquiry *inquiry)
{
    const struct fp_change *change = &inquiry->baseline.fp_change;
    inquiry->diagnosis->findings[BY_FP_MODE].tried = true;
    if (!change->activity)
        return;

    char *condition = format_text(
        "%s changed %s", change->rounding ? "the rounding mode" : "the floating-point mode",
        activity_place(change->activity));
    struct trial trial = whole_trial(inquiry, (struct probe_setup){.keeps_fp_mode = true});
    experiment(inquiry, BY_FP_MODE, condition, &trial);

    char message[] = "no value in this trace shows it yet";
    struct difference unseen = {true, change->frame, change->frame, .message = message};
    if (!is_guilty(inquiry, BY_FP_MODE))
        blame_mechanism(inquiry, BY_FP_MODE, condition, &unseen, NULL);
    free(condition);
}

static void try_pilot(struct inquiry *inquiry)
{
    struct trial trial = whole_trial(inquiry, (struct probe_setup){.pilot = PILOT_MUTED});
    trial.control.pilot = PILOT_OFF;
    trial.add_pilot = true;
    experiment(inquiry, BY_PILOT, "once pilot() has run", &trial);
}

static bool any_guilt(const struct inquiry *inquiry)
{
    for (enum mechanism mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        if (is_guilty(inquiry, mechanism))
            return true;
    }
    return false;
}

/* A program has no memory that can be looked into, and a runner is in the way. */
static void find_origins(struct inquiry *inquiry)
{
    if (inquiry->is_program || inquiry->bench.job->suite->launch.runner)
        return;

    for (enum mechanism mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        struct finding *finding = &inquiry->diagnosis->findings[mechanism];
        if (finding->has_trial && !finding->trial.restore_interval)
            trial_explain(&inquiry->bench, &finding->trial, &finding->origins);
    }
}

static void investigate(struct inquiry *inquiry, bool rollback)
{
    const struct trial_result *baseline = &inquiry->baseline;
    take_baseline(inquiry);
    if (can_go_on(inquiry))
        (inquiry->is_program ? try_program_variations : try_variations)(inquiry);
    if (baseline->has_snapshots)
        try_snapshots(inquiry, rollback || (baseline->flags & RTK_REWINDS));
    else if (rollback && !inquiry->broken)
        texts_add(&inquiry->diagnosis->outcome.notes, "--rollback needs a game with save()");
    if (!inquiry->broken && !inquiry->is_program)
        try_fp_mode(inquiry);
    if (baseline->has_pilot)
        try_pilot(inquiry);

    if (!inquiry->broken && !any_guilt(inquiry) && !baseline->fault.found)
        compare_with_recording(inquiry);
    if (can_go_on(inquiry) && baseline->has_snapshots)
        compare_snapshots(inquiry);
    if (can_go_on(inquiry))
        find_origins(inquiry);
}

static void judge(const struct inquiry *inquiry, struct outcome *outcome)
{
    const struct trial_result *baseline = &inquiry->baseline;
    if (any_guilt(inquiry)) {
        outcome->verdict = VERDICT_NONDETERMINISTIC;
    } else if (baseline->fault.found) {
        outcome_fault(outcome, baseline->fault_verdict, baseline->fault.frame,
                      baseline->fault.message);
        outcome_add_last_lines(outcome, baseline->fault.last_lines);
    }

    if (baseline->allocating_frame)
        texts_add(&outcome->notes,
                  "the game allocates while it plays, first in frame %" PRIu64 "; that is allowed",
                  baseline->allocating_frame);
    note_uses(&outcome->notes, inquiry->diagnosis->uses, baseline->flags & RTK_VIRTUAL_CLOCK);
    if (baseline->addresses_differ)
        texts_add(&outcome->notes,
                  "the addresses of code and stack cannot be fixed here: personality() is refused, "
                  "as it is under Docker's default seccomp profile");
    if (inquiry->erratic)
        texts_add(&outcome->notes, "other causes cannot be told apart until that is mended");
    if (inquiry->broken)
        outcome_fail(outcome, &inquiry->error);
    outcome_pass(outcome);
}

static void check_job(struct job *job, bool rollback, struct diagnosis *diagnosis)
{
    struct inquiry inquiry = {.diagnosis = diagnosis};
    char *module = modules_find(&job->suite->modules, job->trace->header.game, &inquiry.error);
    char *probe = probe_for(job->suite->launch.worker);
    inquiry.bench = (struct bench){.job = job, .module = module, .probe = probe};
    inquiry.broken = !module;
    inquiry.is_program = module && is_program(module);

    diagnosis->uses = allocate(USE_KINDS, sizeof *diagnosis->uses);
    investigate(&inquiry, rollback);
    judge(&inquiry, &diagnosis->outcome);
    if (!job->trace->whole)
        outcome_fail(&diagnosis->outcome, &job->trace->flaw);

    trial_result_free(&inquiry.baseline);
    free(probe);
    free(module);
}

void check_suite(struct suite *suite, bool rollback, struct diagnosis *diagnosis)
{
    struct job job;
    struct error error;
    *diagnosis = (struct diagnosis){0};
    if (job_open(&job, suite, &suite->entries[0], &diagnosis->outcome))
        check_job(&job, rollback, diagnosis);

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
    foreign_locale_close(&diagnosis->locale);
    free(diagnosis->uses);
    for (enum mechanism mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        difference_free(&diagnosis->findings[mechanism].first);
        free(diagnosis->findings[mechanism].condition);
        origins_free(&diagnosis->findings[mechanism].origins);
    }
}
