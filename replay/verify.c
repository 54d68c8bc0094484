#include "verify.h"

void verify_job(struct job *job, const struct verify_options *options, struct outcome *outcome)
{
    struct playback playback;
    struct error error;
    if (job_play(job, job->trace, &job->suite->modules, &playback, &error)) {
        struct playback_tasks tasks = {
            .stop_at_difference = options->first,
            .watch = job_watch,
            .context = job,
        };
        playback_run(&playback, &tasks, outcome);
        if (!session_quit(playback.session, &error))
            texts_add(&outcome->notes, "after the last frame, %s", error.message);
    } else {
        outcome_fail(outcome, &error);
    }
    playback_close(&playback);

    if (!job->trace->whole)
        outcome_fail(outcome, &job->trace->flaw);
    if (!trace_check_keyframes(job->trace, &error))
        outcome_fail(outcome, &error);
}

void check_suite_usage(struct suite *suite, struct results *results)
{
    /* A trace that could not be run may be just the one that something was meant for. */
    enum verdict verdict = results_verdict(results);
    bool all_opened = true;
    for (size_t i = 0; i < results->count; i++)
        all_opened &= results->outcomes[i].game != NULL;

    struct error error;
    if (all_opened && (!suite_check_assignments(suite, &error) ||
                       !suite_check_patterns(suite, verdict == VERDICT_MATCH, &error) ||
                       !modules_all_used(&suite->modules, &error)))
        results_fail(results, &error);
}

void verify_suite(struct suite *suite, const struct verify_options *options,
                  struct results *results)
{
    results_init(results, suite->count);
    for (size_t i = 0; i < suite->count; i++) {
        struct job job;
        if (job_open(&job, suite, &suite->entries[i], &results->outcomes[i]))
            verify_job(&job, options, &results->outcomes[i]);
        job_close(&job);
    }
    check_suite_usage(suite, results);
}
