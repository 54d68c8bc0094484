/* The order in which a suite's traces run, and which of several machines runs which. */
#ifndef SUITE_SCHEDULE_H
#define SUITE_SCHEDULE_H

#include "suite.h"

#define MAX_SHARDS 65536

/* Split traces give each job or shard about this many parts, as some frames take longer than
 * others. */
#define PARTS_EACH 2

/* Reads each trace's header into its entry, unless that has been done. */
void suite_survey(struct suite *suite);
void entry_describe(struct suite_entry *entry, const struct trace *trace);

/* A measure of all the work. */
uint64_t suite_frames(struct suite *suite);

/* Why a surveyed trace cannot be verified in parts, or NULL. */
const char *entry_split_obstacle(const struct suite *suite, const struct suite_entry *entry);

/* Those of a trace from `first` up to `end`: see trace_stretches(). */
struct stretches {
    size_t first;
    size_t end;
};

/* One of that many even shares, counted from 0. */
struct stretches stretches_share(struct stretches all, size_t part, size_t count);

/* The indexes of the entries, the one with the most frames first. The caller frees them. */
size_t *longest_first(struct suite *suite);

/* Keeps one shard's traces, and sets the others aside. The shards get about as many frames each,
 * and any machine that has the same traces deals them out in the same way. With `split`, all shards
 * keep the long ones, as `shared`. */
void suite_keep_shard(struct suite *suite, struct shard shard, bool split);

/* The same for all shards of a suite: a digest of the names and lengths of all its traces. */
uint64_t suite_digest(struct suite *suite);

#endif
