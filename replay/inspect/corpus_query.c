#include "corpus_query.h"

#include <inttypes.h>

#include "replay/suite/parallel.h"
#include "replay/suite/unused_options.h"
#include "replay/verify/rerun.h"

static bool open_traces(struct corpus_query *corpus, struct suite *suite, bool is_corpus,
                        struct error *error)
{
    for (; corpus->count < suite->count; corpus->count++) {
        size_t i = corpus->count;
        struct job *job = &corpus->jobs[i];
        struct outcome *outcome = &corpus->results.outcomes[i];
        if (!job_open(job, suite, &suite->entries[i], outcome)) {
            job_close(job);
            return fail_as(error, outcome->verdict, "%s: %s", outcome->path, outcome->message);
        }

        corpus->members[i] = corpus_member_of(job->trace);
        if (is_corpus) {
            rules_rename_schema(&job->rules, &corpus->schemas[i], &job->trace->header.schema, NULL);
            corpus->members[i].schema = &corpus->schemas[i];
        }
    }
    return true;
}

static bool replay_if_lean(void *context, uint64_t number)
{
    struct corpus_query *corpus = context;
    struct job *job = &corpus->jobs[number];
    struct outcome *outcome = &corpus->results.outcomes[number];
    struct error error;
    if (!job->trace->header.lean)
        return true;

    corpus->replays[number] =
        rerun(job, job->trace, &job->suite->modules, MAX_FRAME, outcome, &error);
    if (!corpus->replays[number])
        outcome_fail(outcome, &error);
    return true;
}

/* What the rules leave unjudged is no reason to refuse a replay; one that was cut short is. */
static bool adopt_replay(struct corpus_query *corpus, size_t place, struct error *error)
{
    const struct trace *lean = corpus->jobs[place].trace;
    const struct trace *replay = corpus->replays[place];
    const struct outcome *outcome = &corpus->results.outcomes[place];
    if (!replay || (replay->end == END_STOPPED && replay->last_frame < lean->last_frame))
        return fail_as(error, outcome->verdict, "%s is lean, and cannot be replayed: %s",
                       lean->path, outcome->message ? outcome->message : outcome->fault.message);

    if (outcome->verdict != VERDICT_MATCH)
        texts_add(&corpus->notes,
                  "%s is lean, and the game no longer repeats it (see retick verify); its rows are "
                  "those of this build",
                  lean->path);
    corpus->members[place] = corpus_member_of(replay);
    corpus->members[place].name = lean->path;
    return true;
}

static bool replay_lean_traces(struct corpus_query *corpus, unsigned jobs, struct error *error)
{
    run_in_parallel(corpus->count, jobs, replay_if_lean, corpus);
    for (size_t i = 0; i < corpus->count; i++) {
        if (corpus->jobs[i].trace->header.lean && !adopt_replay(corpus, i, error))
            return false;
    }
    return true;
}

bool corpus_query_open(struct corpus_query *corpus, struct suite *suite, bool is_corpus,
                       unsigned jobs, const char *text, struct error *error)
{
    *corpus = (struct corpus_query){
        .jobs = allocate(suite->count, sizeof *corpus->jobs),
        .replays = allocate(suite->count, sizeof(struct trace *)),
        .schemas = allocate(suite->count, sizeof *corpus->schemas),
        .members = allocate(suite->count, sizeof *corpus->members),
    };
    results_init(&corpus->results, suite->count);
    if (!open_traces(corpus, suite, is_corpus, error))
        return false;

    bool any_lean = false;
    for (size_t i = 0; i < corpus->count; i++)
        any_lean |= corpus->jobs[i].trace->header.lean;

    /* A query of inputs alone needs no game. Any other may use names that only the build has. */
    struct corpus tables = {corpus->members, corpus->count, is_corpus};
    corpus->query = query_open_corpus(&tables, text, error);
    if (corpus->query || !any_lean) {
        if (corpus->query && suite->modules.count + suite->assignments.count > 0)
            texts_add(&corpus->notes, "--game and --set have no effect, as no trace was replayed");
        return corpus->query != NULL;
    }

    struct error unreplayed = *error;
    if (!replay_lean_traces(corpus, jobs, error)) {
        if (unreplayed.verdict != VERDICT_INCOMPATIBLE)
            *error = unreplayed;
        return false;
    }
    corpus->query =
        suite_check_assignments(suite, error) && suite_check_modules(suite, &suite->modules, error)
            ? query_open_corpus(&tables, text, error)
            : NULL;
    return corpus->query != NULL;
}

void corpus_query_close(struct corpus_query *corpus)
{
    query_close(corpus->query);
    for (size_t i = 0; i < corpus->count; i++) {
        trace_close(corpus->replays[i]);
        schema_free(&corpus->schemas[i]);
        job_close(&corpus->jobs[i]);
    }
    free(corpus->jobs);
    free(corpus->replays);
    free(corpus->schemas);
    free(corpus->members);
    results_free(&corpus->results);
    texts_free(&corpus->notes);
}
