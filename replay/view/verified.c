#include "verified.h"

#include "page.h"
#include "replay/resync/resync.h"
#include "replay/verify/rerun.h"
#include "verdicts.h"

/* One trace that is to get a replay. */
struct showing {
    struct job job;
    const struct outcome *outcome;
    size_t place;
    size_t room;
    struct texts notes;
};

/* It stops where the verdict's run did, short of a crash or a hang. */
static struct trace *run_again(struct showing *showing, const struct modules *modules,
                               struct error *error)
{
    const struct outcome *outcome = showing->outcome;
    struct outcome again = {0};
    struct trace *trace =
        rerun(&showing->job, showing->job.trace, modules, outcome->reached, &again, error);

    bool differed = outcome->channel_count > 0;
    bool repeated = differed == (again.channel_count > 0) &&
                    (!differed || outcome->first.frame == again.first.frame);
    if (!repeated && outcome->compared.count > 0 && !outcome->against_baseline)
        texts_add(&showing->notes, "the game was run again for this page, and did something else "
                                   "than for the verdict; retick check finds the cause");
    outcome_free(&again);
    return trace;
}

static bool add_replay(struct page *page, struct showing *showing, const struct modules *baseline,
                       struct error *error)
{
    const struct outcome *outcome = showing->outcome;
    struct job *job = &showing->job;
    struct trace *before = NULL;
    if (outcome->against_baseline) {
        before = run_again(showing, baseline, error);
        if (!before)
            return false;
    } else if (job->trace->header.lean) {
        note_replayed(job->trace, outcome->verdict == VERDICT_MATCH, &showing->notes);
    }

    bool resynced = outcome->resync == RESYNC_CHANGED;
    struct trace *actual =
        resynced ? capture_resynced(job, baseline, &job->suite->modules, outcome->reached, error)
                 : run_again(showing, &job->suite->modules, error);
    if (resynced)
        texts_add(&showing->notes, "each frame of the new build begins from the baseline's state, "
                                   "so the two differ only by what that one frame did");
    struct page_model model = {
        .job = job,
        .traces = {before ? before : job->trace, actual},
        .labels = {before ? "baseline" : "recorded", resynced ? "resynced" : "now"},
        .outcome = outcome,
        .notes = &showing->notes,
    };
    struct coverage coverage;
    bool added =
        actual && page_add_replay(page, showing->place, &model, showing->room, &coverage, error);
    trace_close(actual);
    trace_close(before);
    return added;
}

static void show(struct page *page, struct suite *suite, const struct modules *baseline,
                 struct showing *showing)
{
    struct outcome reopened = {0};
    struct error error;
    if (!job_open(&showing->job, suite, &suite->entries[showing->place], &reopened))
        page_add_excuse(page, showing->place, reopened.message);
    else if (!add_replay(page, showing, baseline, &error))
        page_add_excuse(page, showing->place, error.message);

    job_close(&showing->job);
    texts_free(&showing->notes);
    outcome_free(&reopened);
}

void save_verified_page(const struct page_request *request, struct suite *suite,
                        const struct modules *baseline, struct results *results)
{
    struct page page;
    struct error error;
    if (!page_open(&page, request, &error)) {
        results_fail(results, &error);
        return;
    }
    page_add_verdicts(&page, results, (struct report_style){0}, true);

    struct choice choice = verdicts_choose(results);
    suite->progress = NULL; /* it has reached its end */
    for (size_t i = 0; i < choice.count; i++) {
        struct showing showing = {
            .outcome = &results->outcomes[choice.places[i]],
            .place = choice.places[i],
            .room = page_room(&page) / (choice.count - i),
        };
        show(&page, suite, baseline, &showing);
    }

    if (!page_finish(&page, &error))
        results_fail(results, &error);
    page_close(&page);
}
