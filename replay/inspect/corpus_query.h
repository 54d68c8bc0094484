/* Opens a query over the traces of a suite. Lean ones are replayed if it needs their outputs. */
#ifndef INSPECT_CORPUS_QUERY_H
#define INSPECT_CORPUS_QUERY_H

#include "replay/suite/job.h"
#include "replay/suite/results.h"
#include "sql/query.h"

struct corpus_query {
    struct query *query;
    struct job *jobs; /* for each trace, with the trace as it is stored */
    size_t count;
    struct texts notes;

    struct results results;
    struct trace **replays;
    struct schema *schemas;
    struct corpus_member *members;
};

/* `is_corpus` shows the column `trace`, and lets renames hold. Close it in any case. */
bool corpus_query_open(struct corpus_query *corpus, struct suite *suite, bool is_corpus,
                       unsigned jobs, const char *text, struct error *error);
void corpus_query_close(struct corpus_query *corpus);

#endif
