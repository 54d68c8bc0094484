/* The order in which a suite's traces run, and which of several machines runs which. */
#ifndef SUITE_SCHEDULE_H
#define SUITE_SCHEDULE_H

#include "suite.h"

#define MAX_SHARDS 65536

/* Reads each trace's header into its entry, unless that has been done. */
void suite_survey(struct suite *suite);

/* The indexes of the entries, the one with the most frames first. The caller frees them. */
size_t *longest_first(struct suite *suite);

/* Keeps one shard's traces, and sets the others aside. The shards get about as many frames each,
 * and any machine that has the same traces deals them out in the same way. */
void suite_keep_shard(struct suite *suite, struct shard shard);

/* The same for all shards of a suite: a digest of the names and lengths of all its traces. */
uint64_t suite_digest(struct suite *suite);

#endif
