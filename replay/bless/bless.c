#include "bless.h"

#include <inttypes.h>

#include "files/folders.h"
#include "replay/suite/unused_options.h"
#include "replay/verify/verify.h"
#include "side_effects.h"

/* A pilot that drives again may take this many times as long to finish. */
#define REPILOT_ALLOWANCE 2

static bool check_end(const struct trace *trace, const struct session *session, bool repiloted,
                      struct error *error)
{
    /* A pilot that has got better may well finish sooner. */
    bool finished_again = repiloted && trace->end == END_FINISHED && session->end == END_FINISHED;
    if (session->frame.number >= trace->last_frame || finished_again)
        return true;
    return fail_as(error, VERDICT_DIVERGED,
                   "the game now ends at frame %" PRIu64 ", so the inputs up to %" PRIu64
                   " would be lost; record a new trace instead",
                   session->frame.number, trace->last_frame);
}

/* Replays the new trace, by the strictest rules, in a new process. */
static bool check_repeatable(struct job *job, struct trace *trace, struct error *error)
{
    struct job strict = *job;
    struct outcome again = {0};
    strict.trace = trace;
    strict.rules = (struct rules){0};
    verify_job(&strict, &(struct verify_options){.first = true}, &again);

    bool same = again.verdict == VERDICT_MATCH;
    if (again.message)
        error_set(error, again.verdict, "%s", again.message);
    else if (!same)
        error_set(error, VERDICT_NONDETERMINISTIC,
                  "the game does not repeat itself: a second run differs from frame %" PRIu64
                  " (%s); retick check finds the cause",
                  again.first.frame, again.first.field ? again.first.field : again.first.message);

    job->reported = strict.reported;
    outcome_free(&again);
    return same;
}

static bool needs_rewriting(const struct trace *trace, const struct session *session,
                            const struct outcome *outcome)
{
    return outcome->verdict != VERDICT_MATCH || end_is_fault(trace->end) ||
           !schema_equal(&trace->header.schema, &session->header.schema);
}

static struct blessing refuse(struct outcome *outcome, const struct error *error)
{
    outcome->verdict = verdict_worst(outcome->verdict, error->verdict);
    outcome->no_module = error->no_module;
    free(outcome->message);
    outcome->message = copy_text(error->message);
    return (struct blessing){BLESSING_REFUSED, false};
}

/* Replaces what was found against the recording. A baseline has values where digests have none. */
static bool compare_with_baseline(struct job *job, const struct bless_options *options,
                                  struct outcome *outcome, struct error *error)
{
    if (!modules_have(options->baseline, job->trace->header.game))
        return true;

    struct outcome found = {0};
    verify_job(job,
               &(struct verify_options){.baseline = options->baseline, .resync = options->resync},
               &found);
    bool judged = !found.message || fail_as(error, found.verdict, "%s", found.message);
    if (judged) {
        outcome_take_findings(outcome, &found);
        outcome_take_notes(outcome, &found);
        outcome->against_baseline = true;
        outcome->resync = found.resync;
    }
    outcome_free(&found);
    return judged;
}

/* For a new recording that is complete, and that the game has come through. */
static struct blessing conclude(struct job *job, struct playback *playback, struct writer *writer,
                                const struct bless_options *options, struct outcome *outcome)
{
    bool repiloted = playback->feed.pilot_drives;
    bool rewrites = needs_rewriting(job->trace, playback->session, outcome);
    struct error error;
    struct trace *anew = trace_open_descriptor(writer_descriptor(writer), job->trace->path, &error);
    bool misfit = anew && note_side_effects(job, anew, repiloted, outcome);

    bool good =
        anew && (!rewrites || (check_end(job->trace, playback->session, repiloted, &error) &&
                               check_repeatable(job, anew, &error)));
    good = good && compare_with_baseline(job, options, outcome, &error) &&
           (!rewrites || options->dry_run || writer_publish(writer, &error));
    trace_close(anew);
    if (!good)
        return refuse(outcome, &error);
    return (struct blessing){rewrites ? BLESSING_REWRITTEN : BLESSING_UNCHANGED,
                             rewrites && misfit};
}

static struct blessing record_anew(struct job *job, struct playback *playback,
                                   struct recorder *recorder, const struct bless_options *options,
                                   struct outcome *outcome)
{
    bool repilot = playback->feed.pilot_drives;
    if (options->repilot && !repilot)
        texts_add(&outcome->notes, "--repilot has no effect, as no pilot played this trace");

    struct rule_run judged;
    struct source_options range = {.recorder = recorder, .watch = job_watch, .context = job};
    range.capture = rule_run_begin(&judged, &job->query_rules, playback->session, outcome);
    if (repilot && job->trace->end == END_FINISHED)
        range.frame_count = job->trace->last_frame * REPILOT_ALLOWANCE + 1;

    playback_verify(playback, range, (struct lockstep_options){.doubt_is_difference = true},
                    outcome);
    rule_run_end(&judged, outcome);
    if (outcome->verdict > VERDICT_DIVERGED)
        return (struct blessing){BLESSING_REFUSED, false};

    struct error error;
    return recorder_end(recorder, playback->session->end, NULL, &error)
               ? conclude(job, playback, recorder->writer, options, outcome)
               : refuse(outcome, &error);
}

static struct blessing bless_job(struct job *job, const struct bless_options *options,
                                 struct outcome *outcome)
{
    const struct trace *trace = job->trace;
    if (!trace->whole)
        return refuse(outcome, &trace->flaw);

    /* A dry run does all the same work, but not in a folder that may be read-only. */
    char *path = options->dry_run ? format_text("%s/unblessed.rtk", temporary_folder())
                                  : copy_text(trace->path);
    struct destination destination = {path, true, trace->header.lean,
                                      trace->header.keyframe_interval,
                                      trace->header.digest_interval};

    struct playback_options playing = job_playback_options(job);
    playing.pilot_drives = options->repilot;

    struct playback playback;
    struct recorder recorder = {0};
    struct error error;
    struct blessing blessing =
        job_play_with(job, trace, &job->suite->modules, playing, &playback, &error) &&
                recorder_open(&recorder, &destination, &playback.session->header,
                              &playback.settings, &error)
            ? record_anew(job, &playback, &recorder, options, outcome)
            : refuse(outcome, &error);

    recorder_close(&recorder);
    playback_close(&playback);
    free(path);
    return blessing;
}

/* A pattern may use the recorded names, the renamed ones or the build's new ones. */
static void note_names(const struct job *job, const struct schema *actual)
{
    struct schema renamed;
    rules_rename_schema(&job->rules, &renamed, &job->trace->header.schema, actual);
    rules_note_schema(&job->rules, &renamed);
    rules_note_schema(&job->rules, actual);
    schema_free(&renamed);
}

/* A mistyped module, setting or pattern must be found before any trace is rewritten with the wrong
 * one. */
static bool check_usage_first(struct suite *suite, const struct modules *baseline,
                              struct results *results)
{
    if (suite->modules.count + baseline->count + suite->query_rules.count +
            suite->assignments.count + suite->rules.count + suite->config_count ==
        0)
        return true;

    void (*progress)(double) = suite->progress;
    suite->progress = NULL;
    for (size_t i = 0; i < suite->count; i++) {
        struct job job;
        struct playback playback = {0};
        struct error ignored;
        if (job_open(&job, suite, &suite->entries[i], &results->outcomes[i]) &&
            job_play(&job, job.trace, &suite->modules, &playback, &ignored))
            note_names(&job, &playback.session->header.schema);
        if (job.trace && modules_have(baseline, job.trace->header.game))
            free(modules_find(baseline, job.trace->header.game, &ignored));
        playback_close(&playback);
        job_close(&job);
    }
    suite->progress = progress;

    struct error error;
    bool good = suite_check_modules(suite, &suite->modules, &error) &&
                suite_check_modules(suite, baseline, &error) &&
                suite_check_assignments(suite, &error) &&
                suite_check_patterns(suite, false, &error);
    if (!good) {
        results_free(results);
        results_fail(results, &error);
    }
    return good;
}

void bless_suite(struct suite *suite, const struct bless_options *options, struct results *results,
                 struct blessing *blessings)
{
    results_init(results, suite->count);
    if (!check_usage_first(suite, options->baseline, results))
        return;

    for (size_t i = 0; i < suite->count; i++) {
        struct job job;
        struct outcome *outcome = &results->outcomes[i];
        blessings[i] = job_open(&job, suite, &suite->entries[i], outcome)
                           ? bless_job(&job, options, outcome)
                           : (struct blessing){BLESSING_REFUSED, false};
        job_close(&job);
    }
    results_note_unused(results, suite, NULL);
}
