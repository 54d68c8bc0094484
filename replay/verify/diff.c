#include "diff.h"

#include <inttypes.h>

#include "replay/suite/job.h"
#include "replay/suite/unused_options.h"
#include "trace/format.h"

static void note_setup(const struct header *before, const struct header *after, struct texts *notes)
{
    if (before->seed != after->seed)
        texts_add(notes, "the seeds are %" PRIu64 " and %" PRIu64, before->seed, after->seed);

    for (size_t i = 0; i < before->setting_count; i++) {
        const struct recorded_setting *a = &before->settings[i];
        const struct recorded_setting *b = header_setting(after, a->name);
        if (b && !recorded_settings_equal(a, b))
            texts_add(notes, "the setting %s differs: \"%s\" and \"%s\"", a->name, a->text,
                      b->text);
    }
}

static bool show_progress(void *job, uint64_t frame)
{
    if (frame % CHUNK_FRAMES == 0)
        job_progress(job, frame);
    return true;
}

static void diff_traces(struct job *job, const struct trace *after, bool stop_at_difference,
                        struct outcome *outcome)
{
    struct source first = source_of_trace(job->trace, (struct source_options){0});
    struct source second = source_of_trace(after, (struct source_options){0});
    struct lockstep_options options = {
        .rules = &job->rules,
        .compare_inputs = true,
        .stop_at_difference = stop_at_difference,
        .faults_must_repeat = true,
        .between_frames = show_progress,
        .context = job,
    };
    note_setup(first.header, second.header, &outcome->notes);
    lockstep_compare(&first, &second, options, outcome);
    source_close(&first);
    source_close(&second);
}

static void note_flaw(const struct trace *trace, struct outcome *outcome)
{
    struct error error = trace->flaw;
    if (!trace->whole || !trace_check_keyframes(trace, &error)) {
        error_locate(&error, "%s", trace->path);
        outcome_fail(outcome, &error);
    }
}

static bool are_of_one_game(const struct trace *a, const struct trace *b, struct error *error)
{
    if (strcmp(a->header.game, b->header.game) == 0)
        return true;

    error_set(error, VERDICT_INCOMPATIBLE, "it is a trace of %s, and %s one of %s", a->header.game,
              b->path, b->header.game);
    if (strcmp(a->header.game, LOG_NAME) == 0 || strcmp(b->header.game, LOG_NAME) == 0)
        error_append(error, "; import the log with --like %s",
                     (strcmp(a->header.game, LOG_NAME) == 0 ? b : a)->path);
    return false;
}

void diff_suite(struct suite *suite, bool stop_at_difference, struct results *results)
{
    results_init(results, 1);
    struct outcome *outcome = &results->outcomes[0];
    struct job job;
    struct error error;
    struct trace *after = NULL;

    if (job_open(&job, suite, &suite->entries[0], outcome)) {
        after = trace_open(suite->entries[1].path, &error);
        bool comparable = after ? are_of_one_game(job.trace, after, &error)
                                : fail_in(&error, "%s", suite->entries[1].path);
        if (comparable) {
            diff_traces(&job, after, stop_at_difference, outcome);
            note_flaw(job.trace, outcome);
            note_flaw(after, outcome);
        } else {
            outcome_fail(outcome, &error);
        }
    }
    trace_close(after);
    job_close(&job);
    results_note_unused(results, suite, NULL);
}
