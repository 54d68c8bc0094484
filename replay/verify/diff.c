#include "diff.h"

#include <assert.h>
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

static void diff_entry(struct suite *suite, const struct suite_entry *entry, const char *second,
                       bool stop_at_difference, struct outcome *outcome)
{
    struct job job;
    struct error error;
    struct trace *after = NULL;
    if (job_open(&job, suite, entry, outcome)) {
        after = trace_open(second, &error);
        bool comparable =
            after ? are_of_one_game(job.trace, after, &error) : fail_in(&error, "%s", second);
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
}

void diff_suite(struct suite *suite, bool stop_at_difference, struct results *results)
{
    assert(suite->count == 2);
    results_init(results, 1);
    diff_entry(suite, &suite->entries[0], suite->entries[1].path, stop_at_difference,
               &results->outcomes[0]);
    results_note_unused(results, suite, NULL);
}

static void report_lone_trace(struct suite *suite, const struct suite_entry *entry, bool is_first,
                              struct outcome *outcome)
{
    struct job job;
    if (job_open(&job, suite, entry, outcome)) {
        outcome->verdict = VERDICT_DIVERGED;
        difference_copy(&outcome->first,
                        &(struct difference){
                            .found = true,
                            .has_values = true,
                            .field = (char *)"trace",
                            .expected = value_of_text(is_first ? "present" : "absent"),
                            .actual = value_of_text(is_first ? "absent" : "present"),
                        });
    }
    job_close(&job);
}

static const char *path_below(const char *folder, const char *path)
{
    path += strlen(folder) - (folder[strlen(folder) - 1] == '/');
    return path + strspn(path, "/");
}

void diff_folders(struct suite *suite, const char *const folders[2], size_t first_count,
                  bool stop_at_difference, struct results *results)
{
    bool *is_paired = allocate(suite->count, sizeof *is_paired);
    *results = (struct results){0};
    for (size_t i = 0; i < suite->count; i++) {
        const struct suite_entry *entry = &suite->entries[i];
        size_t twin = i < first_count ? first_count : suite->count;
        while (twin < suite->count &&
               strcmp(path_below(folders[0], entry->path),
                      path_below(folders[1], suite->entries[twin].path)) != 0)
            twin++;

        if (twin < suite->count) {
            is_paired[twin] = true;
            diff_entry(suite, entry, suite->entries[twin].path, stop_at_difference,
                       APPEND(results->outcomes, results->count));
        } else if (!is_paired[i]) {
            report_lone_trace(suite, entry, i < first_count,
                              APPEND(results->outcomes, results->count));
        }
    }
    free(is_paired);
    results_note_unused(results, suite, NULL);
}
