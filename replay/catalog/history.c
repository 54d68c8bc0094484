#include "history.h"

#include "details.h"
#include "files/folders.h"
#include "runs.h"

static const char verdicts_over_time[] =
    "SELECT verdicts.id, time, revision, digest,\n"
    "       (verdicts.verdict, frame, field, actual, differences.message) IS\n"
    "       (lag(verdicts.verdict) OVER past, lag(frame) OVER past, lag(field) OVER past,\n"
    "        lag(actual) OVER past, lag(differences.message) OVER past)\n"
    "FROM verdicts JOIN runs ON runs.id = run\n"
    "LEFT JOIN builds ON builds.id = build\n"
    "LEFT JOIN differences ON differences.verdict = verdicts.id\n"
    "WHERE trace = ? AND is_plain(details)\n"
    "WINDOW past AS (ORDER BY time, verdicts.id) ORDER BY time, verdicts.id";

enum {
    VERDICT_ID,
    TIME,
    REVISION,
    BUILD,
    SAME_AS_BEFORE
};

/* A run against a baseline, or with other settings or rules, says nothing of a trace's health. */
static void is_plain(sqlite3_context *context, int count, sqlite3_value **details)
{
    (void)count;
    struct outcome outcome = {0};
    const void *data = sqlite3_value_blob(*details);
    details_unpack(&outcome, data, (size_t)sqlite3_value_bytes(*details));
    sqlite3_result_int(context, !outcome.against_baseline && !outcome.what_if);
    outcome_free(&outcome);
}

static void moment_free(struct moment *moment)
{
    free(moment->revision);
    free(moment->build);
}

static struct moment moment_of(sqlite3_stmt *row)
{
    return (struct moment){sqlite3_column_double(row, TIME), copy_text(column_text(row, REVISION)),
                           copy_text(column_text(row, BUILD))};
}

static void read_periods(struct trace_history *trace, struct catalog *catalog, int64_t id)
{
    sqlite3_stmt *row = QUERY(catalog, verdicts_over_time, sql_integer(id));
    struct period *period = NULL;
    while (catalog_step(catalog, row)) {
        if (!period || !sqlite3_column_int(row, SAME_AS_BEFORE)) {
            period = APPEND(trace->periods, trace->count);
            period->first = moment_of(row);
            catalog_load_outcome(catalog, sqlite3_column_int64(row, VERDICT_ID), &period->outcome);
        }
        moment_free(&period->last);
        period->last = moment_of(row);
        period->runs++;
    }
}

/* A catalog from another machine has other locations, so the path as verify was given it counts
 * too.
 */
static const char traces_wanted[] =
    "SELECT id, location FROM traces WHERE EXISTS (\n"
    "    SELECT 1 FROM verdicts WHERE trace = traces.id AND (\n"
    "        ?1 IS NULL OR instr(location || '/', rtrim(?1, '/') || '/') = 1 OR\n"
    "        (?2 IS NOT NULL AND instr(path || '/', rtrim(?2, '/') || '/') = 1)))\n"
    "ORDER BY location";

static void read_traces(struct history *history, struct catalog *catalog, const char *location,
                        const char *given_path)
{
    enum {
        ID,
        LOCATION
    };
    char *here = absolute_path(".");
    sqlite3_stmt *row = QUERY(catalog, traces_wanted, sql_text(location), sql_text(given_path));
    while (catalog_step(catalog, row)) {
        const char *path = column_text(row, LOCATION) ? column_text(row, LOCATION) : "";
        struct trace_history trace = {0};
        read_periods(&trace, catalog, sqlite3_column_int64(row, ID));
        if (trace.count == 0)
            continue;

        trace.path = copy_text(path_within(here, path) ? path_within(here, path) : path);
        *APPEND(history->traces, history->count) = trace;
    }
    free(here);
}

bool history_read(struct history *history, struct catalog *catalog, const char *only,
                  struct error *error)
{
    *history = (struct history){0};
    sqlite3_create_function(catalog->database, "is_plain", 1, SQLITE_UTF8, NULL, is_plain, NULL,
                            NULL);
    char *location = only ? absolute_path(only) : NULL;
    read_traces(history, catalog, location, NULL);
    if (history->count == 0 && only && !catalog->is_default)
        read_traces(history, catalog, location, only);
    free(location);

    return catalog_is_sound(catalog, error) &&
           (history->count > 0 || fail(error, "%s has no run of %s against its recording",
                                       catalog->path, only ? only : "any trace"));
}

void history_free(struct history *history)
{
    for (struct trace_history *trace = history->traces; history->count--; trace++) {
        for (size_t i = 0; i < trace->count; i++) {
            outcome_free(&trace->periods[i].outcome);
            moment_free(&trace->periods[i].first);
            moment_free(&trace->periods[i].last);
        }
        free(trace->periods);
        free(trace->path);
    }
    free(history->traces);
    *history = (struct history){0};
}
