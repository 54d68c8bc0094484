#include "verify.h"

#include "baseline.h"
#include "os/clock.h"
#include "replay/resync/resync.h"
#include "replay/suite/parallel.h"
#include "replay/suite/schedule.h"
#include "replay/suite/unused_options.h"

static void compare_with_recording(struct job *job, const struct modules *modules, bool first,
                                   struct outcome *outcome)
{
    struct playback playback;
    struct error error;
    if (job_play(job, job->trace, modules, &playback, &error)) {
        playback_verify(&playback, (struct source_options){.watch = job_watch, .context = job},
                        (struct lockstep_options){.stop_at_difference = first}, outcome);
        outcome->what_if = job->suite->rules.count > 0 ||
                           (playback.is_what_if && job->suite->assignments.count > 0);
        if (!session_quit(playback.session, &error))
            texts_add(&outcome->notes, "after the last frame, %s", error.message);
    } else {
        outcome_fail(outcome, &error);
    }
    playback_close(&playback);
}

void verify_job(struct job *job, const struct verify_options *options, struct outcome *outcome)
{
    const struct modules *modules = options->modules ? options->modules : &job->suite->modules;
    struct side_by_side manner = {
        .stop_at_difference = options->first,
        .any_change = options->any_change,
        .job = job,
        .checks_baseline = !options->any_change,
    };
    bool has_baseline =
        options->baseline && modules_have(options->baseline, job->trace->header.game);
    if (!has_baseline)
        compare_with_recording(job, modules, options->first, outcome);
    else if (options->resync)
        compare_resynced(options->baseline, modules, manner, outcome);
    else
        compare_builds(options->baseline, modules, manner, outcome);

    if (options->resync && !has_baseline) {
        outcome->resync = RESYNC_UNAVAILABLE;
        texts_add(&outcome->notes, "it was not resynced, as no baseline is of its game");
    }

    struct error error;
    if (!job->trace->whole)
        outcome_fail(outcome, &job->trace->flaw);
    if (!trace_check_keyframes(job->trace, &error))
        outcome_fail(outcome, &error);
}

void verify_entry(struct suite *suite, const struct suite_entry *entry,
                  const struct verify_options *options, struct outcome *outcome)
{
    double start = clock_seconds();
    struct job job;
    if (job_open(&job, suite, entry, outcome))
        verify_job(&job, options, outcome);
    job_close(&job);
    outcome->seconds = clock_seconds() - start;
}

struct run {
    struct suite *suite;
    const struct verify_options *options;
    struct results *results;
    size_t *order;
};

static bool verify_next(void *context, uint64_t number)
{
    struct run *run = context;
    size_t index = run->order[number];
    verify_entry(run->suite, &run->suite->entries[index], run->options,
                 &run->results->outcomes[index]);
    return !suite_is_stopped(run->suite);
}

void verify_traces(struct suite *suite, const struct verify_options *options,
                   struct results *results)
{
    /* The longest go first, so that no core is left to start on one when the others are done. */
    struct run run = {suite, options, results, longest_first(suite)};
    results_init(results, suite->count);
    suite->done = 0;
    run_in_parallel(suite->count, options->jobs, verify_next, &run);
    free(run.order);
}

/* The id that a trace's game would get now; or 0, which is none. */
static uint64_t present_build(struct suite *suite, size_t place, const struct modules *modules)
{
    struct job job;
    struct playback playback = {0};
    struct outcome ignored = {0};
    bool opened = job_open(&job, suite, &suite->entries[place], &ignored) &&
                  job_play(&job, job.trace, modules, &playback, &(struct error){0});
    uint64_t build = opened ? playback.session->header.build : 0;

    playback_close(&playback);
    job.reported = 1; /* it is no part of the progress */
    job_close(&job);
    outcome_free(&ignored);
    return build;
}

static uint64_t build_of(const struct outcome *outcome, bool baseline)
{
    return baseline ? outcome->baseline_build : outcome->build;
}

/* Whether it is the first trace with its build id, of a game whose traces did not all get one id.
 */
static bool stands_for_a_build(const struct results *results, size_t place, bool baseline)
{
    const struct outcome *outcome = &results->outcomes[place];
    bool has_rival = false;
    for (size_t i = 0; i < results->count && build_of(outcome, baseline); i++) {
        const struct outcome *other = &results->outcomes[i];
        if (!build_of(other, baseline) || strcmp(other->game, outcome->game) != 0)
            continue;
        if (build_of(other, baseline) != build_of(outcome, baseline))
            has_rival = true;
        else if (i < place)
            return false;
    }
    return has_rival;
}

/* Ids may differ by what each trace's settings make the game load, so it is asked once more. */
static void check_one_build(struct suite *suite, const struct modules *modules, bool baseline,
                            struct results *results)
{
    for (size_t i = 0; i < results->count && !results->message; i++) {
        if (!stands_for_a_build(results, i, baseline) ||
            present_build(suite, i, modules) == build_of(&results->outcomes[i], baseline))
            continue;

        struct error error;
        error_set(&error, VERDICT_ERROR,
                  "%s%s was rebuilt during the run, so the traces ran on different builds; run "
                  "them again",
                  baseline ? "the baseline of " : "", results->outcomes[i].game);
        results_fail(results, &error);
    }
}

void verify_suite(struct suite *suite, const struct verify_options *options,
                  struct results *results)
{
    verify_traces(suite, options, results);
    check_one_build(suite, options->modules ? options->modules : &suite->modules, false, results);
    check_one_build(suite, options->baseline, true, results);
    results_note_unused(results, suite, options->baseline);
}
