#include "shrink.h"

#include "files/staged_file.h"
#include "reduce.h"
#include "replay/explore/nan.h"
#include "replay/report/summary.h"
#include "replay/suite/unused_options.h"
#include "replay/verify/baseline.h"
#include "shortcuts.h"

struct shrinking {
    const struct shrink_request *request;
    struct shrink_result *result;
    struct job job;
    bool has_baseline;
    bool minds_nans;
    bool minds_rules;
    struct outcome original;
    struct shortcuts shortcuts; /* open during the search, if the game can be cloned */
};

/* A playback that is fed a list of changes. */
struct trial {
    struct playback playback;
    struct player player;
};

/* Close it in any case. */
static bool trial_open(struct trial *trial, struct job *job, const struct modules *modules,
                       const struct changes *changes, struct error *error)
{
    player_init(&trial->player, changes, &job->trace->header.schema);
    struct playback_options options = job_playback_options(job);
    options.inputs = player_inputs;
    options.inputs_context = &trial->player;
    options.inputs_last_frame = changes->last_frame;
    return job_play_with(job, job->trace, modules, options, &trial->playback, error);
}

static void trial_close(struct trial *trial)
{
    playback_close(&trial->playback);
    player_free(&trial->player);
}

static void run_trial(const struct shrinking *shrinking, struct trial *trial,
                      struct recorder *recorder, struct outcome *outcome)
{
    struct source_options options = {
        .recorder = recorder,
        .watch = shrinking->minds_nans ? watch_for_nans : NULL,
        .context = outcome,
    };
    struct rule_run judged;
    const struct query_rules *rules = shrinking->minds_rules ? &shrinking->job.query_rules : NULL;
    options.capture = rule_run_begin(&judged, rules, trial->playback.session, outcome);

    struct source source = playback_source(&trial->playback, options);
    outcome->build = source.header->build;
    run_alone(&source, outcome);

    /* The trace is cut after the frame of the failure, so that is the last that the rule needs. */
    uint64_t needed = rule_run_end_early(&judged, outcome);
    if (outcome->verdict == VERDICT_VIOLATED)
        outcome->first.frame = outcome->first.last_frame = needed;
}

static void run_beside_baseline(struct shrinking *shrinking, struct trial *trial,
                                const struct changes *changes, struct outcome *outcome)
{
    struct trial baseline;
    struct error error;
    if (trial_open(&baseline, &shrinking->job, shrinking->request->baseline, changes, &error)) {
        compare_playbacks(&baseline.playback, &trial->playback,
                          (struct side_by_side){.stop_at_difference = true}, outcome);
    } else {
        error_set(&error, VERDICT_ERROR, "the baseline cannot run it: %s", error.message);
        outcome_fail(outcome, &error);
    }
    outcome->against_baseline = true;
    trial_close(&baseline);
}

/* Replaces the outcome. */
static void run_changes(struct shrinking *shrinking, const struct changes *changes,
                        struct outcome *outcome)
{
    struct trial trial;
    struct error error;
    outcome_free(outcome);
    if (!trial_open(&trial, &shrinking->job, &shrinking->job.suite->modules, changes, &error))
        outcome_fail(outcome, &error);
    else if (shrinking->has_baseline)
        run_beside_baseline(shrinking, &trial, changes, outcome);
    else
        run_trial(shrinking, &trial, NULL, outcome);
    trial_close(&trial);
    shrinking->result->runs++;
}

/* A game's own message may have a frame or a value in it, which shrinking is free to move. */
static char *symptom_of(const struct outcome *outcome)
{
    if (outcome->first.field)
        return general_field(outcome->first.field);
    if (outcome->verdict == VERDICT_FAILED)
        return general_message(outcome->first.message);
    return copy_text(outcome->first.message);
}

static bool fails_alike(const struct outcome *a, const struct outcome *b)
{
    if (a->verdict != b->verdict || !a->first.found || !b->first.found)
        return false;

    char *left = symptom_of(a);
    char *right = symptom_of(b);
    bool alike = strcmp(left, right) == 0;
    free(left);
    free(right);
    return alike;
}

static enum answer ask(void *context, const struct changes *changes, uint64_t *frame)
{
    struct shrinking *shrinking = context;
    const struct suite *suite = shrinking->job.suite;
    if (suite_is_stopped(suite) || shrinking->result->runs >= shrinking->request->most_runs)
        return ANSWER_STOP;

    struct outcome outcome = {0};
    if (shortcuts_run(&shrinking->shortcuts, changes, &outcome))
        shrinking->result->runs++;
    else
        run_changes(shrinking, changes, &outcome);
    bool alike = fails_alike(&shrinking->original, &outcome);
    *frame = outcome.first.frame;
    outcome_free(&outcome);

    /* How long the search will take is not known, so the bar shows how much has gone. */
    if (alike && suite->progress)
        suite->progress(1 -
                        (double)changes->count / (double)(shrinking->result->before.changes + 1));
    return alike ? ANSWER_FAILS : ANSWER_OTHER;
}

static bool find_failure(struct shrinking *shrinking, const struct changes *changes,
                         struct error *error)
{
    struct outcome *original = &shrinking->original;
    run_changes(shrinking, changes, original);
    shrinking->minds_nans = original->verdict == VERDICT_MATCH && !shrinking->has_baseline;
    shrinking->minds_rules = shrinking->minds_nans && shrinking->job.query_rules.count > 0;
    if (shrinking->minds_nans)
        run_changes(shrinking, changes, original);
    shrinking->minds_rules = original->verdict == VERDICT_VIOLATED;

    if (original->message)
        return fail_as(error, original->verdict, "%s", original->message);
    if (original->first.found)
        return true;
    if (shrinking->has_baseline)
        return fail(error, "there is nothing to shrink: the game behaves as the baseline does");
    return fail(error,
                "there is nothing to shrink: the game does not fail, crash, hang, publish a NaN or "
                "violate a rule. For a difference, give the earlier build with --baseline");
}

/* Leaves the outcome of that run in the result. */
static bool check_repeats(struct shrinking *shrinking, const struct changes *changes,
                          struct error *error)
{
    struct outcome *again = &shrinking->result->outcome;
    run_changes(shrinking, changes, again);
    if (fails_alike(&shrinking->original, again) && again->first.frame == changes->last_frame)
        return true;
    return fail_as(
        error, VERDICT_NONDETERMINISTIC,
        "the game is nondeterministic: the same inputs do not fail in the same way twice; "
        "retick check finds the cause");
}

static bool record_trial(const struct shrinking *shrinking, struct trial *trial,
                         struct error *error)
{
    const struct header *original = &shrinking->job.trace->header;
    struct destination destination = {shrinking->request->path, shrinking->request->replace,
                                      original->lean, original->keyframe_interval,
                                      original->digest_interval};
    struct session *session = trial->playback.session;
    struct recorder recorder;
    if (!recorder_open(&recorder, &destination, &session->header, &trial->playback.settings, error))
        return false;

    struct outcome outcome = {0};
    run_trial(shrinking, trial, &recorder, &outcome);
    bool good = (!outcome.message || fail(error, "%s", outcome.message)) &&
                recorder_end(&recorder, session->end, session->fault.message, error) &&
                writer_publish(recorder.writer, error);
    outcome_free(&outcome);
    recorder_close(&recorder);
    return good;
}

static bool write_trace(struct shrinking *shrinking, const struct changes *changes,
                        struct error *error)
{
    struct job *job = &shrinking->job;
    const struct modules *modules =
        shrinking->original.first.field ? shrinking->request->baseline : &job->suite->modules;
    struct trial trial;
    bool good =
        trial_open(&trial, job, modules, changes, error) && record_trial(shrinking, &trial, error);
    trial_close(&trial);
    return good;
}

static bool shrink_changes(struct shrinking *shrinking, struct changes *changes, struct pool *pool,
                           struct error *error)
{
    struct shrink_result *result = shrinking->result;
    struct suite *suite = shrinking->job.suite;
    result->before = (struct trace_size){changes->last_frame, changes->count};
    if (!find_failure(shrinking, changes, error) ||
        !suite_check_usage(suite, shrinking->request->baseline, false, error))
        return false;

    changes_end_at(changes, shrinking->original.first.frame);
    if (!check_repeats(shrinking, changes, error))
        return false;

    /* A rule may be about any frame, so it needs a run from the start. */
    struct error obstacle;
    if (!shrinking->minds_rules &&
        !shortcuts_open(&shrinking->shortcuts, &shrinking->job,
                        shrinking->has_baseline ? shrinking->request->baseline : NULL,
                        shrinking->minds_nans, &obstacle))
        texts_add(&suite->notes, "each run began at frame 0, as %s", obstacle.message);

    result->complete = reduce(changes, pool, ask, shrinking);
    shortcuts_close(&shrinking->shortcuts);
    result->after = (struct trace_size){changes->last_frame, changes->count};
    return check_repeats(shrinking, changes, error) && write_trace(shrinking, changes, error);
}

/* So that nobody waits for a result that cannot be kept. */
static bool check_writable(const struct shrink_request *request, struct error *error)
{
    struct staged_file file;
    if (!staged_file_open(&file, request->path, request->replace, error))
        return false;
    staged_file_close(&file);
    return true;
}

static bool shrink_trace(struct shrinking *shrinking, struct error *error)
{
    const struct trace *trace = shrinking->job.trace;
    if (!trace->whole && trace->flaw.verdict != VERDICT_TRUNCATED) {
        *error = trace->flaw;
        return false;
    }

    const struct modules *baseline = shrinking->request->baseline;
    shrinking->has_baseline = modules_have(baseline, trace->header.game);
    if (!shrinking->has_baseline && !modules_all_used(baseline, error))
        return false;

    struct changes changes;
    struct pool pool = {0};
    bool good = changes_read(&changes, &pool, trace, error) &&
                shrink_changes(shrinking, &changes, &pool, error);
    changes_free(&changes);
    pool_free(&pool);
    return good;
}

bool shrink(struct suite *suite, const struct shrink_request *request, struct shrink_result *result,
            struct error *error)
{
    *result = (struct shrink_result){0};
    if (!check_writable(request, error))
        return false;

    struct shrinking shrinking = {.request = request, .result = result};
    struct outcome opening = {0};
    bool good = job_open(&shrinking.job, suite, &suite->entries[0], &opening)
                    ? shrink_trace(&shrinking, error)
                    : fail_as(error, opening.verdict, "%s", opening.message);
    if (good) {
        result->outcome.path = copy_text(request->path);
        outcome_describe(&result->outcome, shrinking.job.trace);
        result->outcome.frames = result->after.frames;
        for (size_t i = 0; i < suite->notes.count; i++)
            texts_add(&result->outcome.notes, "%s", suite->notes.items[i]);
    }

    outcome_free(&opening);
    outcome_free(&shrinking.original);
    job_close(&shrinking.job);
    return good || fail_in(error, "%s", suite->entries[0].path);
}
