#include "runs.h"

#include <inttypes.h>
#include <time.h>

#include "details.h"
#include "files/folders.h"
#include "replay/git.h"
#include "replay/suite/schedule.h"

/* Nobody looks after the default catalog, so it forgets all but this many runs. */
#define RUNS_IN_CACHE 1000

void catalog_run_free(struct catalog_run *run)
{
    for (size_t i = 0; i < run->results.count; i++)
        free(run->places[i].location);
    free(run->places);
    results_free(&run->results);
    free(run->token);
    free(run->revision);
    free(run->suite);
    *run = (struct catalog_run){0};
}

static char *digest_text(uint64_t digest)
{
    return format_text("%016" PRIx64, digest);
}

static struct value store_build(struct catalog *catalog, const struct outcome *outcome)
{
    if (!outcome->build || !outcome->game)
        return (struct value){0};

    char *digest = digest_text(outcome->build);
    EXECUTE(catalog, "INSERT OR IGNORE INTO builds (game, digest) VALUES (?, ?)",
            sql_text(outcome->game), sql_text(digest));
    int64_t id = EXECUTE(catalog, "SELECT id FROM builds WHERE game = ? AND digest = ?",
                         sql_text(outcome->game), sql_text(digest));
    free(digest);
    return sql_integer(id);
}

static struct value store_trace(struct catalog *catalog, const char *location)
{
    EXECUTE(catalog, "INSERT OR IGNORE INTO traces (location) VALUES (?)", sql_text(location));
    return sql_integer(
        EXECUTE(catalog, "SELECT id FROM traces WHERE location = ?", sql_text(location)));
}

static struct value printed(struct buffer *room, const struct value *value)
{
    value_print(room, value);
    return sql_text(value->kind == VALUE_NONE ? NULL : buffer_text(room));
}

/* For users' own queries. Reports are made from the details. */
static void store_difference(struct catalog *catalog, int64_t verdict,
                             const struct difference *first)
{
    struct buffer expected = {0}, actual = {0};
    EXECUTE(catalog, "INSERT INTO differences VALUES (?, ?, ?, ?, ?, ?, ?)", sql_integer(verdict),
            sql_integer((int64_t)first->frame), sql_integer((int64_t)first->last_frame),
            sql_text(first->field), printed(&expected, &first->expected),
            printed(&actual, &first->actual), sql_text(first->message));
    buffer_free(&expected);
    buffer_free(&actual);
}

static void store_verdict(struct catalog *catalog, int64_t run, const struct outcome *outcome,
                          const struct trace_place *place)
{
    struct value trace = store_trace(catalog, place->location);
    struct value build = store_build(catalog, outcome);
    struct buffer details = {0};
    details_pack(&details, outcome);

    EXECUTE(catalog, "INSERT INTO verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            sql_integer(run), sql_integer((int64_t)place->place), trace, build,
            sql_text(outcome->path), sql_text(verdict_name(outcome->verdict)),
            sql_integer((int64_t)outcome->frames), sql_real(outcome->seconds),
            {.kind = VALUE_BYTES, .data = (const char *)details.data, .size = details.size});
    if (outcome->first.found)
        store_difference(catalog, sqlite3_last_insert_rowid(catalog->database), &outcome->first);
    buffer_free(&details);
}

void catalog_store_run(struct catalog *catalog, const struct catalog_run *run)
{
    if (EXECUTE(catalog, "SELECT id FROM runs WHERE token = ?", sql_text(run->token)))
        return;

    EXECUTE(
        catalog,
        "INSERT INTO runs VALUES (NULL, coalesce(?, lower(hex(randomblob(16)))), ?, ?, ?, ?, ?, ?)",
        sql_text(run->token), sql_real(run->time), sql_text(run->revision), sql_text(run->suite),
        sql_integer(run->shard.number), sql_integer(run->shard.count),
        sql_text(run->results.message));
    int64_t id = sqlite3_last_insert_rowid(catalog->database);
    for (size_t i = 0; i < run->results.count; i++)
        store_verdict(catalog, id, &run->results.outcomes[i], &run->places[i]);
}

static bool find_verdict(const char *name, enum verdict *verdict)
{
    for (*verdict = VERDICT_MATCH; name && *verdict < VERDICT_ERROR; ++*verdict) {
        if (strcmp(verdict_name(*verdict), name) == 0)
            return true;
    }
    return name && strcmp(verdict_name(VERDICT_ERROR), name) == 0;
}

void catalog_load_outcome(struct catalog *catalog, int64_t verdict_id, struct outcome *outcome)
{
    enum {
        PATH,
        VERDICT,
        FRAMES,
        SECONDS,
        BUILD,
        DETAILS
    };
    sqlite3_stmt *row =
        QUERY(catalog,
              "SELECT path, verdict, frames, seconds, digest, details FROM verdicts "
              "LEFT JOIN builds ON builds.id = build WHERE verdicts.id = ?",
              sql_integer(verdict_id));
    if (!catalog_step(catalog, row)) {
        catalog_note_damage(catalog);
        return;
    }

    outcome->path = copy_text(column_text(row, PATH));
    outcome->frames = (uint64_t)sqlite3_column_int64(row, FRAMES);
    outcome->seconds = sqlite3_column_double(row, SECONDS);
    outcome->build = column_text(row, BUILD) ? strtoull(column_text(row, BUILD), NULL, 16) : 0;

    const void *details = sqlite3_column_blob(row, DETAILS);
    if (!outcome->path || !find_verdict(column_text(row, VERDICT), &outcome->verdict) ||
        !details_unpack(outcome, details, (size_t)sqlite3_column_bytes(row, DETAILS)))
        catalog_note_damage(catalog);
    sqlite3_reset(row);
}

static void load_verdicts(struct catalog *catalog, int64_t id, struct catalog_run *run)
{
    enum {
        ID,
        PLACE,
        LOCATION
    };
    sqlite3_stmt *row = QUERY(catalog,
                              "SELECT verdicts.id, place, location FROM verdicts "
                              "JOIN traces ON traces.id = trace WHERE run = ? ORDER BY place",
                              sql_integer(id));
    size_t place_count = 0;
    while (catalog_step(catalog, row)) {
        *APPEND(run->places, place_count) = (struct trace_place){
            (size_t)sqlite3_column_int64(row, PLACE), copy_text(column_text(row, LOCATION))};
        catalog_load_outcome(catalog, sqlite3_column_int64(row, ID),
                             APPEND(run->results.outcomes, run->results.count));
    }
}

void catalog_load_run(struct catalog *catalog, int64_t id, struct catalog_run *run)
{
    enum {
        TOKEN,
        TIME,
        REVISION,
        SUITE,
        SHARD,
        SHARDS,
        MESSAGE
    };
    sqlite3_stmt *row =
        QUERY(catalog,
              "SELECT token, time, revision, suite, shard, shards, message FROM runs WHERE id = ?",
              sql_integer(id));
    *run = (struct catalog_run){0};
    if (catalog_step(catalog, row)) {
        run->token = copy_text(column_text(row, TOKEN));
        run->time = sqlite3_column_double(row, TIME);
        run->revision = copy_text(column_text(row, REVISION));
        run->suite = copy_text(column_text(row, SUITE));
        run->shard.number = (uint32_t)sqlite3_column_int(row, SHARD);
        run->shard.count = (uint32_t)sqlite3_column_int(row, SHARDS);
        run->results.message = copy_text(column_text(row, MESSAGE));
        sqlite3_reset(row);
    }

    if (!run->token || !run->suite || run->shard.count > MAX_SHARDS)
        catalog_note_damage(catalog);
    load_verdicts(catalog, id, run);
}

/* The run borrows the results. */
static struct catalog_run describe_run(struct suite *suite, const struct results *results)
{
    struct timespec now;
    struct error no_repository;
    clock_gettime(CLOCK_REALTIME, &now);

    struct catalog_run run = {
        .time = (double)now.tv_sec + (double)now.tv_nsec * 1e-9,
        .revision = GIT(&no_repository, "rev-parse", "--verify", "--quiet", "HEAD"),
        .suite = digest_text(suite_digest(suite)),
        .shard = suite->shard,
        .results = *results,
        .places = allocate(results->count, sizeof(struct trace_place)),
    };
    for (size_t i = 0; i < results->count; i++)
        run.places[i] =
            (struct trace_place){suite->entries[i].place, absolute_path(suite->entries[i].path)};
    return run;
}

bool catalog_note_results(const char *path, struct suite *suite, const struct results *results,
                          struct error *error)
{
    struct catalog *catalog = catalog_open(path, CATALOG_WRITE, error);
    if (!catalog)
        return false;

    struct catalog_run run = describe_run(suite, results);
    catalog_script(catalog, "BEGIN IMMEDIATE");
    catalog_store_run(catalog, &run);
    if (catalog->is_default)
        EXECUTE(catalog, "DELETE FROM runs WHERE id <= (SELECT max(id) FROM runs) - ?",
                sql_integer(RUNS_IN_CACHE));
    catalog_script(catalog, "COMMIT");

    for (size_t i = 0; i < results->count; i++)
        free(run.places[i].location);
    run.results = (struct results){0};
    catalog_run_free(&run);

    bool sound = catalog_is_sound(catalog, error);
    catalog_close(catalog);
    return sound;
}
