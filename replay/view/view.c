#include "view.h"

#include <inttypes.h>

#include "replay/verify/rerun.h"

static void note_flaw(const struct trace *trace, struct texts *notes)
{
    if (!trace->whole)
        texts_add(notes, "%s is %s: %s", trace->path, verdict_name(trace->flaw.verdict),
                  trace->flaw.message);
    if (end_is_fault(trace->end))
        texts_add(notes, "%s ends in frame %" PRIu64 ": %s", trace->path, trace->last_frame,
                  trace->end_message ? trace->end_message : end_name(trace->end));
}

/* For a lean trace: a full one of what the game does with it now, or NULL. */
static struct trace *fill_in(struct job *job, const struct trace *trace,
                             struct view_options options, struct outcome *outcome,
                             struct texts *notes)
{
    if (!trace->header.lean)
        return NULL;
    if (!options.may_run) {
        texts_add(notes, "%s is lean, so it has only inputs to show; retick view replays the rest",
                  trace->path);
        return NULL;
    }

    struct error error;
    struct trace *full = rerun(job, trace, &job->suite->modules, MAX_FRAME, outcome, &error);
    if (!full)
        texts_add(notes, "%s is lean, so it has only inputs to show, and cannot be replayed: %s",
                  trace->path, error.message);
    return full;
}

static bool show(struct page *page, const struct page_model *model, struct view_summary *summary,
                 struct error *error)
{
    return page_add_replay(page, 0, model, page_room(page), &summary->coverage, error) ||
           fail_in(error, "%s", model->job->entry->path);
}

static bool view_job(struct page *page, struct job *job, struct results *results,
                     struct view_options options, struct view_summary *summary, struct error *error)
{
    struct outcome *outcome = &results->outcomes[0];
    struct page_model model = {
        .job = job,
        .traces = {job->trace},
        .labels = {"recorded", "now"},
        .notes = &summary->notes,
    };
    note_flaw(job->trace, &summary->notes);
    summary->has_lean = job->trace->header.lean;

    struct trace *full = fill_in(job, job->trace, options, outcome, &summary->notes);
    bool differs = full && outcome->verdict != VERDICT_MATCH;
    if (full) {
        note_replayed(job->trace, !differs, &summary->notes);
        model.traces[differs ? ACTUAL : RECORDED] = full;
        model.outcome = outcome;
    }

    outcome_pass(outcome);
    page_add_verdicts(page, results, (struct report_style){0}, differs);
    bool shown = show(page, &model, summary, error);
    trace_close(full);
    return shown;
}

bool view_trace(struct page *page, struct suite *suite, struct view_options options,
                struct view_summary *summary, struct error *error)
{
    struct results results;
    struct job job;
    results_init(&results, 1);
    const struct outcome *outcome = &results.outcomes[0];
    bool shown = job_open(&job, suite, &suite->entries[0], &results.outcomes[0])
                     ? view_job(page, &job, &results, options, summary, error)
                     : fail_as(error, outcome->verdict, "%s: %s", outcome->path, outcome->message);
    job_close(&job);
    results_free(&results);
    return shown;
}

/* Beside another trace, only a replay that matches may stand in for a lean one. */
static struct trace *stand_in(struct job *job, const struct trace *trace,
                              struct view_options options, struct texts *notes)
{
    struct outcome outcome = {0};
    struct trace *full = fill_in(job, trace, options, &outcome, notes);
    if (full && outcome.verdict == VERDICT_MATCH) {
        note_replayed(trace, true, notes);
    } else if (full) {
        texts_add(notes, "%s is lean, and the game no longer repeats it, so it has only inputs",
                  trace->path);
        trace_close(full);
        full = NULL;
    }
    outcome_free(&outcome);
    return full;
}

static bool view_both(struct page *page, struct job *job, const struct trace *second,
                      const struct outcome *outcome, struct view_options options,
                      struct view_summary *summary, struct error *error)
{
    struct page_model model = {
        .job = job,
        .traces = {job->trace, second},
        .labels = {"first", "second"},
        .compare_inputs = true,
        .outcome = outcome,
        .notes = &summary->notes,
    };
    struct trace *replayed[MOST_RUNS];
    for (size_t i = 0; i < MOST_RUNS; i++) {
        note_flaw(model.traces[i], &summary->notes);
        summary->has_lean |= model.traces[i]->header.lean;
        replayed[i] = stand_in(job, model.traces[i], options, &summary->notes);
        if (replayed[i])
            model.traces[i] = replayed[i];
    }

    bool shown = show(page, &model, summary, error);
    for (size_t i = 0; i < MOST_RUNS; i++)
        trace_close(replayed[i]);
    return shown;
}

bool view_diff(struct page *page, struct suite *suite, const struct results *results,
               struct view_options options, struct view_summary *summary, struct error *error)
{
    struct outcome outcome = results->outcomes[0];
    outcome.path = format_text("%s and %s", suite->entries[0].path, suite->entries[1].path);
    page_add_verdicts(page, &(struct results){&outcome, 1, .message = results->message},
                      (struct report_style){.expected = "first", .actual = "second"}, true);
    free(outcome.path);

    struct job job;
    struct outcome reopened = {0};
    struct trace *second = job_open(&job, suite, &suite->entries[0], &reopened)
                               ? trace_open(suite->entries[1].path, error)
                               : NULL;
    bool shown = second && strcmp(second->header.game, job.trace->header.game) == 0
                     ? view_both(page, &job, second, &results->outcomes[0], options, summary, error)
                     : fail_as(error, outcome.verdict, "%s: %s", results->outcomes[0].path,
                               outcome.message ? outcome.message : "it has changed meanwhile");
    if (!shown)
        page_add_excuse(page, 0, error->message);

    trace_close(second);
    job_close(&job);
    outcome_free(&reopened);
    return shown;
}

void save_diff_page(const struct page_request *request, struct suite *suite,
                    struct results *results)
{
    struct page page;
    struct error error;
    if (!page_open(&page, request, &error)) {
        results_fail(results, &error);
        return;
    }

    /* A page without a replay still reports the verdict, so it is written all the same. */
    struct view_summary summary = {0};
    view_diff(&page, suite, results, (struct view_options){0}, &summary, &error);
    if (!page_finish(&page, &error))
        results_fail(results, &error);
    texts_free(&summary.notes);
    page_close(&page);
}
