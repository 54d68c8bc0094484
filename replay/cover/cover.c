#include "cover.h"

#include <inttypes.h>
#include <jansson.h>

#include "fewest.h"
#include "replay/suite/job.h"
#include "replay/suite/parallel.h"
#include "replay/suite/unused_options.h"

/* One trace's features, until they are merged. */
struct reading {
    bool done;
    struct game_coverage own;
};

struct covering {
    struct suite *suite;
    struct coverage *coverage;
    struct reading *readings;

    pthread_mutex_t lock; /* for the rest */
    size_t merged;
    json_t *known;              /* for "GAME NAME": [its place in the game, its number among all] */
    struct number_set *reached; /* by each trace */
};

static void game_coverage_free(struct game_coverage *game)
{
    for (size_t i = 0; i < game->count; i++)
        free(game->features[i].name);
    free(game->features);
    free(game->game);
}

static bool scan_frames(struct source *source, struct feature_scan *scan, struct error *error)
{
    enum progress progress;
    while ((progress = source_next(source, error)) == PROGRESS_FRAME &&
           source_frame_is_complete(source)) {
        struct frame frame;
        if (!source_frame(source, &frame, error))
            return false;
        feature_scan_add(scan, &frame);
    }
    return progress != PROGRESS_ERROR;
}

static bool read_source(struct source *source, const struct schema *schema,
                        struct game_coverage *own, struct error *error)
{
    struct features features;
    struct feature_scan scan = {0};
    bool good = features_init(&features, schema, error);
    if (good)
        feature_scan_init(&scan, &features);
    good = good && scan_frames(source, &scan, error);

    own->game = good ? copy_text(source->header->game) : NULL;
    for (uint32_t number = 0; good && number < features.count; number++) {
        struct covered_feature feature = {.reached = scan.seen[number]};
        feature.name = feature_name(&features, number, &feature.kind);
        if (feature.name)
            *APPEND(own->features, own->count) = feature;
    }
    feature_scan_free(&scan);
    features_free(&features);
    return good;
}

static bool read_stored(struct job *job, struct game_coverage *own, struct error *error)
{
    struct schema renamed;
    rules_rename_schema(&job->rules, &renamed, &job->trace->header.schema, NULL);
    struct source source = source_of_trace(job->trace, (struct source_options){0});
    bool good = read_source(&source, &renamed, own, error);
    source_close(&source);
    schema_free(&renamed);
    return good;
}

static bool read_replay(struct job *job, struct game_coverage *own, struct outcome *outcome,
                        struct error *error)
{
    struct playback playback;
    bool good = job_play(job, job->trace, &job->suite->modules, &playback, error);
    if (good) {
        struct session *session = playback.session;
        struct source source =
            playback_source(&playback, (struct source_options){.watch = job_watch, .context = job});
        good = read_source(&source, &session->header.schema, own, error);
        if (end_is_fault(session->end))
            texts_add(&outcome->notes, "it counts up to frame %" PRIu64 ", in which %s",
                      session->frame.number, session->fault.message);

        /* A game that is built with --coverage writes its counts as it exits. */
        session_quit(session, &(struct error){0});
    }
    playback_close(&playback);
    return good;
}

static struct game_coverage *game_named(struct coverage *coverage, const char *name)
{
    for (size_t i = 0; i < coverage->game_count; i++) {
        if (strcmp(coverage->games[i].game, name) == 0)
            return &coverage->games[i];
    }
    struct game_coverage *game = APPEND(coverage->games, coverage->game_count);
    game->game = copy_text(name);
    return game;
}

static void merge(struct covering *covering, const struct game_coverage *own,
                  struct number_set *reached)
{
    struct game_coverage *game = game_named(covering->coverage, own->game);
    game->traces++;
    for (size_t i = 0; i < own->count; i++) {
        const struct covered_feature *feature = &own->features[i];
        char *key = format_text("%s %s", own->game, feature->name);
        json_t *known = json_object_get(covering->known, key);
        if (!known) {
            known = json_pack("[II]", (json_int_t)game->count,
                              (json_int_t)json_object_size(covering->known));
            json_object_set_new_nocheck(covering->known, key, known);
            *APPEND(game->features, game->count) =
                (struct covered_feature){copy_text(feature->name), feature->kind, false};
        }
        free(key);

        if (feature->reached) {
            game->features[json_integer_value(json_array_get(known, 0))].reached = true;
            *APPEND(reached->items, reached->count) =
                (size_t)json_integer_value(json_array_get(known, 1));
        }
    }
}

/* In the suite's order, so that the report does not depend on which thread was faster. */
static void merge_what_is_due(struct covering *covering, size_t place)
{
    pthread_mutex_lock(&covering->lock);
    covering->readings[place].done = true;
    for (; covering->merged < covering->suite->count && covering->readings[covering->merged].done;
         covering->merged++) {
        struct game_coverage *own = &covering->readings[covering->merged].own;
        if (own->game)
            merge(covering, own, &covering->reached[covering->merged]);
        game_coverage_free(own);
    }
    pthread_mutex_unlock(&covering->lock);
}

static bool cover_trace(void *context, uint64_t number)
{
    struct covering *covering = context;
    struct outcome *outcome = &covering->coverage->results.outcomes[number];
    struct game_coverage *own = &covering->readings[number].own;
    struct job job;
    struct error error;

    if (job_open(&job, covering->suite, &covering->suite->entries[number], outcome)) {
        if (!(job_needs_replay(&job) ? read_replay(&job, own, outcome, &error)
                                     : read_stored(&job, own, &error)))
            outcome_fail(outcome, &error);
        if (!job.trace->whole)
            outcome_fail(outcome, &job.trace->flaw);
        outcome_pass(outcome);
    }
    job_close(&job);
    merge_what_is_due(covering, number);
    return true;
}

void cover_suite(struct suite *suite, unsigned jobs, bool minimize, struct coverage *coverage)
{
    *coverage = (struct coverage){0};
    results_init(&coverage->results, suite->count);
    struct covering covering = {
        .suite = suite,
        .coverage = coverage,
        .readings = allocate(suite->count, sizeof *covering.readings),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .known = json_object(),
        .reached = allocate(suite->count, sizeof *covering.reached),
    };
    run_in_parallel(suite->count, jobs, cover_trace, &covering);
    results_note_unused(&coverage->results, suite, NULL);

    /* What a trace that was not read would have added is not known. */
    if (minimize && coverage_verdict(coverage) == VERDICT_MATCH) {
        coverage->kept = allocate(suite->count, sizeof *coverage->kept);
        coverage->is_fewest = choose_fewest(covering.reached, suite->count,
                                            json_object_size(covering.known), coverage->kept);
    }

    for (size_t i = 0; i < suite->count; i++)
        free(covering.reached[i].items);
    free(covering.reached);
    free(covering.readings);
    json_decref(covering.known);
}

enum verdict coverage_verdict(const struct coverage *coverage)
{
    enum verdict verdict = results_verdict(&coverage->results);
    return verdict_exit_code(verdict) == 1 ? VERDICT_ERROR : verdict;
}

void coverage_free(struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->game_count; i++)
        game_coverage_free(&coverage->games[i]);
    free(coverage->games);
    free(coverage->kept);
    results_free(&coverage->results);
}
