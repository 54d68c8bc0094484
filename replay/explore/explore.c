#include "explore.h"

#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#include "inputs/random_inputs.h"
#include "nan.h"
#include "replay/record.h"
#include "replay/suite/parallel.h"

struct search {
    const struct random_request *random;
    const struct explore_request *request;
    struct exploring exploring;

    pthread_mutex_t lock; /* for the rest */
    struct exploration *exploration;
    struct error *error;
    bool failed;
};

static bool next_inputs(void *context, uint64_t frame, const struct rows **given,
                        struct error *error)
{
    (void)error;
    struct live_session *live = context;
    const struct header *header = &live->session->header;
    random_inputs(live->inputs, &header->schema, header->seed, frame);
    *given = inputs_take(live->inputs);
    return true;
}

struct attempt {
    const struct explore_request *request;
    struct outcome *outcome;
};

static bool watch(void *context, const struct session *session, bool new_frame)
{
    const struct attempt *attempt = context;
    return watch_for_nans(attempt->outcome, session, new_frame) && !*attempt->request->stop;
}

static bool play(const struct search *search, struct live_session *live, struct outcome *outcome,
                 struct error *error)
{
    const struct session *session = live->session;
    const struct schema *schema = &session->header.schema;
    if (!weights_check(schema, error))
        return false;

    struct attempt attempt = {search->request, outcome};
    struct source_options options = {.watch = watch, .context = &attempt};
    struct rule_run judged;
    options.capture = rule_run_begin(&judged, &search->exploring.rules, session, outcome);
    if (options.capture && !capture_add(options.capture, session, error))
        outcome_fail(outcome, error);

    struct source source = live_session_source(
        live, (struct feed){next_inputs, live, schema->pilot, search->random->last_frame}, options);
    if (watch_for_nans(outcome, session, true))
        run_alone(&source, outcome);
    rule_run_end(&judged, outcome);

    outcome->frames = session->frame.number;
    outcome->frames_per_second = schema->frames_per_second;
    return !outcome->message || fail(error, "%s", outcome->message);
}

static bool keep(const struct explore_request *request, struct live_session *live,
                 struct outcome *outcome, struct error *error)
{
    if (!request->options.destination.replace && access(outcome->path, F_OK) == 0) {
        texts_add(&outcome->notes, "an earlier trace is there, and stays; --force replaces it");
        return true;
    }
    return live_session_end(live, error) && writer_publish(live->recorder.writer, error);
}

/* Every run is recorded under a hidden name, since a fault may not come a second time. */
static bool try_seed(const struct search *search, uint64_t seed, struct outcome *outcome,
                     struct error *error)
{
    const struct explore_request *request = search->request;
    struct live_session_options options = request->options;
    char *name = format_text("%" PRIu64, seed);
    outcome->game = copy_text(search->exploring.game);
    outcome->path = trace_path_in(options.destination.path, outcome->game, name);
    free(name);
    options.seed = seed;
    options.destination.path = outcome->path;
    options.destination.replace = true;

    struct live_session live;
    bool good = live_session_start(&live, &options, error);
    if (good) {
        good = play(search, &live, outcome, error) &&
               (outcome->verdict == VERDICT_MATCH || keep(request, &live, outcome, error));
    } else if (verdict_exit_code(error->verdict) == 1) {
        outcome_fail(outcome, error);
        texts_add(&outcome->notes, "there is no trace, as the game never got to frame 0");
        good = true;
    }
    live_session_close(&live);
    return good;
}

static uint64_t seed_count(const struct explore_request *request)
{
    uint64_t span = request->last_seed - request->first_seed;
    return span + (span < UINT64_MAX);
}

static bool explore_next(void *context, uint64_t number)
{
    struct search *search = context;
    const struct explore_request *request = search->request;
    struct exploration *exploration = search->exploration;
    struct outcome outcome = {0};
    struct error error;
    bool good = try_seed(search, request->first_seed + number, &outcome, &error);

    pthread_mutex_lock(&search->lock);
    if (!good && !search->failed) {
        *search->error = error;
        search->failed = true;
    } else if (good && (outcome.verdict != VERDICT_MATCH || !*request->stop)) {
        exploration->runs++;
        exploration->frames += outcome.frames;
        if (outcome.verdict != VERDICT_MATCH)
            exploration_add(exploration, request->first_seed + number, &outcome);
        search->random->progress((double)exploration->runs / (double)seed_count(request));
    }
    pthread_mutex_unlock(&search->lock);

    outcome_free(&outcome);
    return good && !*request->stop;
}

bool explore(const struct random_request *request, struct exploration *exploration,
             struct error *error)
{
    struct modules modules = {0};
    struct search search = {
        .random = request,
        .request = &request->common,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .exploration = exploration,
        .error = error,
    };
    *exploration = (struct exploration){0};

    bool good = exploring_open(&search.exploring, search.request, &modules, error);
    if (good) {
        run_in_parallel(seed_count(search.request), request->common.jobs, explore_next, &search);
        if (search.failed)
            results_fail(&exploration->findings, error);
        good = !search.failed || exploration->findings.count > 0;
    }
    exploring_close(&search.exploring);
    modules_free(&modules);
    return good;
}
