#include "merge.h"

#include <inttypes.h>

#include "files/folders.h"
#include "runs.h"

struct runs {
    struct catalog_run *items;
    size_t count;
};

/* Shards belong together if they divide the same traces in the same way, at the same commit. */
static int compare_sets(const struct catalog_run *a, const struct catalog_run *b)
{
    int order = strcmp(a->suite, b->suite);
    if (order == 0)
        order = strcmp(a->revision ? a->revision : "", b->revision ? b->revision : "");
    return order ? order : (a->shard.count > b->shard.count) - (a->shard.count < b->shard.count);
}

/* Takes the run over. Of two runs of one shard, the later counts. */
static void offer_run(struct runs *latest, struct catalog_run *run)
{
    struct catalog_run *rival = NULL;
    for (size_t i = 0; i < latest->count && !rival; i++) {
        if (compare_sets(&latest->items[i], run) == 0 &&
            latest->items[i].shard.number == run->shard.number)
            rival = &latest->items[i];
    }
    if (!rival)
        rival = APPEND(latest->items, latest->count);

    if (rival->token && rival->time >= run->time) {
        catalog_run_free(run);
    } else {
        catalog_run_free(rival);
        *rival = *run;
    }
}

static void copy_runs(struct catalog *source, struct catalog *target, struct runs *latest)
{
    enum {
        ID,
        IS_LATEST
    };
    sqlite3_stmt *row = catalog_query(source,
                                      "SELECT id, (suite, shards, revision) IS "
                                      "(SELECT suite, shards, revision FROM runs ORDER BY time "
                                      "DESC LIMIT 1) FROM runs ORDER BY time",
                                      NULL);
    while (catalog_step(source, row)) {
        struct catalog_run run;
        catalog_load_run(source, sqlite3_column_int64(row, ID), &run);
        if (!source->failed && target)
            catalog_store_run(target, &run);
        if (!source->failed && sqlite3_column_int(row, IS_LATEST))
            offer_run(latest, &run);
        else
            catalog_run_free(&run);
    }
}

static bool is_same_file(const char *a, const char *b)
{
    char *left = absolute_path(a);
    char *right = absolute_path(b);
    bool same = strcmp(left, right) == 0;
    free(left);
    free(right);
    return same;
}

static bool add_source(const char *path, struct catalog *target, struct runs *latest,
                       struct error *error)
{
    /* A second connection to the target would wait for our own lock. */
    if (is_same_file(path, target->path)) {
        copy_runs(target, NULL, latest);
        return true;
    }

    struct catalog *source = catalog_open(path, CATALOG_READ, error);
    if (!source)
        return false;

    copy_runs(source, target, latest);
    bool sound = catalog_is_sound(source, error);
    catalog_close(source);
    return sound;
}

static int by_set_and_shard(const void *left, const void *right)
{
    const struct catalog_run *a = left, *b = right;
    int order = compare_sets(a, b);
    return order ? order
                 : (a->shard.number > b->shard.number) - (a->shard.number < b->shard.number);
}

struct placed {
    size_t place;
    uint32_t shard;
    struct outcome *outcome;
};

static int by_place(const void *left, const void *right)
{
    const struct placed *a = left, *b = right;
    if (a->place != b->place)
        return a->place > b->place ? 1 : -1;
    return (a->shard > b->shard) - (a->shard < b->shard);
}

static void note_missing(const struct catalog_run *shards, size_t count, struct results *results)
{
    uint32_t missing = 1;
    while (missing <= count && shards[missing - 1].shard.number == missing)
        missing++;

    struct error error;
    error_set(
        &error, VERDICT_ERROR,
        "shard %u/%u is missing (%zu of them are here), or ran other traces or another commit",
        missing, shards->shard.count, count);
    results_fail(results, &error);
}

/* The first outcome of that game that has a build, or NULL. */
static const struct outcome *first_of_game(const struct results *results, const char *game)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct outcome *outcome = &results->outcomes[i];
        if (outcome->build && outcome->game && strcmp(outcome->game, game) == 0)
            return outcome;
    }
    return NULL;
}

/* It is no error, since each machine may build its own. */
static void note_other_builds(const struct catalog_run *shards, size_t count, struct texts *notes)
{
    for (const struct catalog_run *run = shards; run < shards + count; run++) {
        for (size_t i = 0; i < run->results.count; i++) {
            const struct outcome *own = &run->results.outcomes[i];
            if (!own->game || first_of_game(&run->results, own->game) != own)
                continue;

            const struct catalog_run *first = shards;
            while (!first_of_game(&first->results, own->game))
                first++;
            uint64_t build = first_of_game(&first->results, own->game)->build;
            if (build != own->build)
                texts_add(notes,
                          "shards %u and %u ran different builds of %s: %016" PRIx64
                          " and %016" PRIx64,
                          first->shard.number, run->shard.number, own->game, build, own->build);
        }
    }
}

/* Of a trace that shards have split, the outcome that stands for all. A shard whose part did not
 * hold has run the whole trace. */
static struct outcome *join_parts(const struct placed *parts, size_t count, uint32_t shard_count)
{
    struct outcome *whole = NULL;
    for (size_t i = 0; i < count; i++) {
        struct outcome *each = parts[i].outcome;
        if (!each->is_part && (!whole || outcome_verdict(each) > outcome_verdict(whole)))
            whole = each;
    }
    if (whole)
        return whole;

    struct outcome *first = parts->outcome;
    bool joined = count == shard_count && first->compared.first == 0;
    for (size_t i = 1; joined && i < count; i++)
        joined = outcome_append(first, parts[i].outcome);
    first->is_part = false;

    struct error error;
    error_set(&error, VERDICT_ERROR, "it was split, and the parts here do not make up all of it");
    if (!joined)
        outcome_fail(first, &error);
    return first;
}

/* Moves the outcomes of one set of shards into the results, in the suite's order. */
static void join_shards(struct catalog_run *shards, size_t count, struct results *results)
{
    struct placed *all = NULL;
    size_t total = 0;
    if (count < shards->shard.count)
        note_missing(shards, count, results);
    note_other_builds(shards, count, &results->notes);
    for (struct catalog_run *run = shards; run < shards + count; run++) {
        for (size_t i = 0; i < run->results.count; i++)
            *APPEND(all, total) =
                (struct placed){run->places[i].place, run->shard.number, &run->results.outcomes[i]};
        if (!results->message)
            results->message = copy_text(run->results.message);
    }

    if (total > 0)
        qsort(all, total, sizeof *all, by_place);
    for (size_t start = 0, end = 0; start < total; start = end) {
        while (end < total && all[end].place == all[start].place)
            end++;
        struct outcome *outcome = join_parts(&all[start], end - start, shards->shard.count);
        *APPEND(results->outcomes, results->count) = *outcome;
        *outcome = (struct outcome){0};
    }
    free(all);
}

static bool join_runs(struct runs *latest, struct results *results, struct error *error)
{
    if (latest->count == 0)
        return fail(error, "there are no runs in these catalogs");

    qsort(latest->items, latest->count, sizeof *latest->items, by_set_and_shard);
    for (size_t start = 0, end = 0; start < latest->count; start = end) {
        while (end < latest->count && compare_sets(&latest->items[start], &latest->items[end]) == 0)
            end++;
        join_shards(&latest->items[start], end - start, results);
    }
    if (!results->message)
        results_judge_expectations(results);
    return true;
}

/* Before the target is made, so that a mistyped name leaves nothing behind. */
static bool check_sources(const char *const *sources, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct catalog *source = catalog_open(sources[i], CATALOG_READ, error);
        if (!source)
            return false;
        catalog_close(source);
    }
    return true;
}

bool merge_catalogs(const char *const *sources, size_t count, const char *target,
                    struct results *results, struct error *error)
{
    *results = (struct results){0};
    struct catalog *catalog =
        check_sources(sources, count, error) ? catalog_open(target, CATALOG_WRITE, error) : NULL;
    if (!catalog)
        return false;

    struct runs latest = {0};
    bool good = true;
    catalog_script(catalog, "BEGIN IMMEDIATE");
    for (size_t i = 0; good && i < count; i++)
        good = add_source(sources[i], catalog, &latest, error);

    good = good && catalog_is_sound(catalog, error) && join_runs(&latest, results, error);
    if (good)
        catalog_script(catalog, "COMMIT");
    good = good && catalog_is_sound(catalog, error);

    for (size_t i = 0; i < latest.count; i++)
        catalog_run_free(&latest.items[i]);
    free(latest.items);
    catalog_close(catalog);
    return good;
}
