/* One run of verify, on its way into a catalog or out of one. A shard is a run of its own. */
#ifndef CATALOG_RUNS_H
#define CATALOG_RUNS_H

#include "database.h"
#include "replay/suite/results.h"
#include "replay/suite/suite.h"

/* It owns all of this. Zeroed is empty. */
struct catalog_run {
    char *token;    /* names it in every catalog that has it. NULL until it is first stored */
    double time;    /* when it ended, in seconds since 1970 */
    char *revision; /* the commit that was checked out, or NULL */
    char *suite;    /* the same for all shards of a suite */
    struct shard shard;

    struct results results;
    struct trace_place {
        size_t place;   /* in the whole suite */
        char *location; /* the absolute path, which says which trace it is from run to run */
    } * places;         /* for each outcome */
};

void catalog_run_free(struct catalog_run *run);

/* Within a transaction of the caller's. A run that is there already is left as it is. */
void catalog_store_run(struct catalog *catalog, const struct catalog_run *run);

/* Free the run even if the catalog fails. */
void catalog_load_run(struct catalog *catalog, int64_t id, struct catalog_run *run);
void catalog_load_outcome(struct catalog *catalog, int64_t verdict_id, struct outcome *outcome);

/* Adds what verify has just found to the catalog at the path, or for NULL to the default one. */
bool catalog_note_results(const char *path, struct suite *suite, const struct results *results,
                          struct error *error);

#endif
