/* Joins catalogs, and puts the shards of a run together again. */
#ifndef CATALOG_MERGE_H
#define CATALOG_MERGE_H

#include "replay/suite/results.h"

/* Adds every run of the sources to the target, which keeps what it has; on failure it is unchanged.
 *
 * The results are those of the last run in each source, together with its fellow shards. They have
 * a message if one of those is missing. Free them in any case. */
bool merge_catalogs(const char *const *sources, size_t count, const char *target,
                    struct results *results, struct error *error);

#endif
