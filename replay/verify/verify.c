#include "verify.h"

#include <math.h>

#include "baseline.h"
#include "os/clock.h"
#include "replay/resync/resync.h"
#include "replay/suite/parallel.h"
#include "replay/suite/schedule.h"
#include "replay/suite/unused_options.h"
#include "split.h"

static void compare_with_recording(struct job *job, const struct modules *modules, bool first,
                                   const struct query_rules *rules, struct outcome *outcome)
{
    struct playback playback;
    struct error error;
    if (job_play(job, job->trace, modules, &playback, &error)) {
        struct rule_run judged;
        struct source_options range = {.watch = job_watch, .context = job};
        range.capture = rule_run_begin(&judged, rules, playback.session, outcome);
        playback_verify(&playback, range,
                        (struct lockstep_options){.stop_at_difference = first && !range.capture},
                        outcome);
        rule_run_end(&judged, outcome);

        outcome->what_if = job_is_what_if(job, &playback);
        if (!session_quit(playback.session, &error))
            texts_add(&outcome->notes, "after the last frame, %s", error.message);
    } else {
        outcome_fail(outcome, &error);
    }
    playback_close(&playback);
}

/* In a run of its own. */
static void judge_by_rules(struct job *job, const struct modules *modules, bool is_second_run,
                           struct outcome *outcome)
{
    struct playback playback;
    struct error error;
    if (job_play(job, job->trace, modules, &playback, &error)) {
        struct rule_run judged;
        struct source_options range = {.watch = job_watch, .context = job};
        range.capture = rule_run_begin(&judged, &job->query_rules, playback.session, outcome);

        struct source source = playback_source(&playback, range);
        outcome->build = source.header->build;
        run_alone(&source, outcome);
        rule_run_end(&judged, outcome);
        if (!is_second_run)
            outcome->reached = source.number - !source_frame_is_complete(&source);
    } else {
        outcome_fail(outcome, &error);
    }
    playback_close(&playback);
}

static void compare(struct job *job, const struct verify_options *options,
                    const struct modules *modules, struct outcome *outcome)
{
    const struct query_rules *rules = options->judging == BY_BOTH ? &job->query_rules : NULL;
    struct side_by_side manner = {
        .stop_at_difference = options->first,
        .any_change = options->any_change,
        .job = job,
        .checks_baseline = !options->any_change,
        .staggered = options->staggered,
        .last_frame = options->last_frame,
    };
    bool has_baseline =
        options->baseline && modules_have(options->baseline, job->trace->header.game);
    if (!has_baseline)
        compare_with_recording(job, modules, options->first, rules, outcome);
    else if (options->resync)
        compare_resynced(options->baseline, modules, manner, outcome);
    else
        compare_builds(options->baseline, modules, manner, outcome);

    if (options->resync && !has_baseline) {
        outcome->resync = RESYNC_UNAVAILABLE;
        texts_add(&outcome->notes, "it was not resynced, as no baseline is of its game");
    }
    if (has_baseline && rules && rules->count > 0 && !outcome->message)
        judge_by_rules(job, modules, true, outcome);
}

void verify_job(struct job *job, const struct verify_options *options, struct outcome *outcome)
{
    const struct modules *modules = options->modules ? options->modules : &job->suite->modules;
    struct error error;
    if (options->judging != BY_RULES) {
        compare(job, options, modules, outcome);
    } else if (job->query_rules.count > 0) {
        outcome->what_if = true;
        judge_by_rules(job, modules, false, outcome);
    } else {
        error_set(&error, VERDICT_ERROR,
                  "there is no rule to judge it by: give one with --never, or in retick.json");
        outcome_fail(outcome, &error);
    }

    if (!job->trace->whole)
        outcome_fail(outcome, &job->trace->flaw);
    if (!trace_check_keyframes(job->trace, &error))
        outcome_fail(outcome, &error);
}

/* `surveyed` is NULL, or the entry itself, to be filled in while its trace is open. */
static void verify_whole(struct suite *suite, const struct suite_entry *entry,
                         struct suite_entry *surveyed, const struct verify_options *options,
                         struct outcome *outcome)
{
    double start = clock_seconds();
    struct job job;
    if (job_open(&job, suite, entry, outcome))
        verify_job(&job, options, outcome);
    if (job.trace && surveyed)
        entry_describe(surveyed, job.trace);
    job_close(&job);
    outcome->seconds = clock_seconds() - start;
}

void verify_entry(struct suite *suite, const struct suite_entry *entry,
                  const struct verify_options *options, struct outcome *outcome)
{
    verify_whole(suite, entry, NULL, options, outcome);
}

/* A trace, or a part of one. */
struct task {
    size_t entry;
    struct split *split; /* which its first part owns; or NULL */
    size_t part;
    const char *obstacle; /* why it is not split, though that would help; or NULL */
};

struct run {
    struct suite *suite;
    const struct verify_options *options;
    struct results *results;
    struct task *tasks;
    size_t count;
};

static size_t parts_wanted(const struct run *run, const struct suite_entry *entry, uint64_t frames)
{
    const struct verify_options *options = run->options;
    bool by_recording = entry->game && options->judging != BY_RULES && !options->resync &&
                        !(options->baseline && modules_have(options->baseline, entry->game));
    if (!options->split || !by_recording || options->jobs < 2)
        return 1;
    return (size_t)ceil((double)entry->frames / (double)frames * options->jobs * PARTS_EACH);
}

static void add_tasks(struct run *run, size_t index, uint64_t frames)
{
    struct suite *suite = run->suite;
    const struct suite_entry *entry = &suite->entries[index];
    const struct modules *modules = run->options->modules ? run->options->modules : &suite->modules;
    size_t parts = parts_wanted(run, entry, frames);
    bool splits = parts > 1 || entry->shared;

    struct task task = {index, .obstacle = splits ? entry_split_obstacle(suite, entry) : NULL};
    if (splits && !task.obstacle)
        task.split = split_open(suite, entry, modules, parts);
    do {
        *APPEND(run->tasks, run->count) = task;
    } while (task.split && ++task.part < split_part_count(task.split));
}

static bool verify_next(void *context, uint64_t number)
{
    struct run *run = context;
    const struct task *task = &run->tasks[number];
    struct suite_entry *entry = &run->suite->entries[task->entry];
    struct outcome *outcome = &run->results->outcomes[task->entry];
    enum split_result result =
        task->split ? split_run_part(task->split, task->part, outcome) : SPLIT_FAILED;
    if (result == SPLIT_FAILED) {
        const char *obstacle = task->split ? split_obstacle(task->split) : task->obstacle;
        verify_whole(run->suite, entry, entry, run->options, outcome);
        if (obstacle && outcome->verdict == VERDICT_MATCH)
            texts_add(&outcome->notes, "it was not split, as %s", obstacle);
    }

    /* No one shard can say whether such a trace passed, so none adds to its history. */
    if (result != SPLIT_PENDING)
        outcome->what_if |= entry->shared;
    return !suite_is_stopped(run->suite);
}

void verify_traces(struct suite *suite, const struct verify_options *options,
                   struct results *results)
{
    /* The longest go first, so that no core is left to start on one when the others are done. */
    struct run run = {suite, options, results, NULL, 0};
    uint64_t frames = options->split ? suite_frames(suite) : 0;
    size_t *order = longest_first(suite);
    for (size_t i = 0; i < suite->count; i++)
        add_tasks(&run, order[i], frames);
    free(order);

    results_init(results, suite->count);
    suite->done = 0;
    run_in_parallel(run.count, options->jobs, verify_next, &run);
    for (size_t i = 0; i < run.count; i++)
        split_close(run.tasks[i].part == 0 ? run.tasks[i].split : NULL);
    free(run.tasks);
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
    const struct modules *baseline = options->judging == BY_RULES ? NULL : options->baseline;
    check_one_build(suite, baseline, true, results);
    if (suite->shard.count == 1)
        results_judge_expectations(results);
    results_note_unused(results, suite, baseline);
}
