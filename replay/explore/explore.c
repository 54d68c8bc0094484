#include "explore.h"

#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#include "files/folders.h"
#include "inputs/random_inputs.h"
#include "nan.h"
#include "replay/suite/config.h"
#include "replay/suite/parallel.h"
#include "session/modules.h"

struct search {
    const struct explore_request *request;
    const char *game;
    struct query_rules rules;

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
    struct attempt attempt = {search->request, outcome};
    struct source_options options = {.watch = watch, .context = &attempt};
    struct rule_run judged;
    options.capture = rule_run_begin(&judged, &search->rules, session, outcome);
    if (options.capture && !capture_add(options.capture, session, error))
        outcome_fail(outcome, error);

    struct source source = live_session_source(
        live, (struct feed){next_inputs, live, schema->pilot, search->request->last_frame},
        options);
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

/* A game may call itself anything, but its traces stay in the folder and are not hidden. */
static char *trace_path(const char *folder, const char *game, uint64_t seed)
{
    struct buffer path = {0};
    buffer_print(&path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    for (const char *at = game; *at; at++)
        buffer_add(&path, *at == '/' || *at == '.' ? "_" : at, 1);
    buffer_print(&path, "-%" PRIu64 ".rtk", seed);
    return buffer_text(&path);
}

/* Every run is recorded under a hidden name, since a fault may not come a second time. */
static bool try_seed(const struct search *search, uint64_t seed, struct outcome *outcome,
                     struct error *error)
{
    const struct explore_request *request = search->request;
    struct live_session_options options = request->options;
    outcome->game = copy_text(search->game);
    outcome->path = trace_path(options.destination.path, search->game, seed);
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

/* Takes the outcome over. Threads finish nearly in order, so its place is close to the end. */
static void add_finding(struct exploration *exploration, uint64_t seed, struct outcome *outcome)
{
    struct results *findings = &exploration->findings;
    size_t place = findings->count;
    exploration->seeds = make_room(exploration->seeds, place, sizeof seed);
    (void)APPEND(findings->outcomes, findings->count);
    for (; place > 0 && exploration->seeds[place - 1] > seed; place--) {
        exploration->seeds[place] = exploration->seeds[place - 1];
        findings->outcomes[place] = findings->outcomes[place - 1];
    }
    exploration->seeds[place] = seed;
    findings->outcomes[place] = *outcome;
    *outcome = (struct outcome){0};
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
            add_finding(exploration, request->first_seed + number, &outcome);
        request->progress((double)exploration->runs / (double)seed_count(request));
    }
    pthread_mutex_unlock(&search->lock);

    outcome_free(&outcome);
    return good && !*request->stop;
}

/* Those that would hold for the traces that are kept. */
static bool choose_rules(struct search *search, struct config *config, struct error *error)
{
    const struct explore_request *request = search->request;
    char *trace = trace_path(request->options.destination.path, search->game, 0);
    char *path = config_find(trace);
    bool good = !path || config_load(config, path, error);
    free(path);
    free(trace);

    query_rules_choose(&search->rules, &config->query_rules, search->game);
    query_rules_choose(&search->rules, request->rules, search->game);
    for (size_t i = 0; good && i < request->rules->count; i++) {
        const struct query_rule *rule = request->rules->items[i];
        good = rule->applied ||
               fail(error, "the rule \"%.200s\" is not for %s", rule->name, search->game);
    }
    return good;
}

bool explore(const struct explore_request *request, struct exploration *exploration,
             struct error *error)
{
    const struct live_session_options *options = &request->options;
    struct modules modules = {0};
    *exploration = (struct exploration){0};

    bool good = (*options->destination.path || fail(error, "the folder needs a name")) &&
                modules_add(&modules, options->launch.module, options->launch, error) &&
                make_folder(options->destination.path, error);
    struct config config = {0};
    struct search search = {
        .request = request,
        .game = good ? modules.items[0].game : NULL,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .exploration = exploration,
        .error = error,
    };
    good = good && choose_rules(&search, &config, error);
    if (good) {
        run_in_parallel(seed_count(request), request->jobs, explore_next, &search);
        if (search.failed)
            results_fail(&exploration->findings, error);
        good = !search.failed || exploration->findings.count > 0;
    }
    query_rules_free(&search.rules);
    config_free(&config);
    modules_free(&modules);
    return good;
}

void exploration_free(struct exploration *exploration)
{
    results_free(&exploration->findings);
    free(exploration->seeds);
}
