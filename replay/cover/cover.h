/* What the traces of a suite reach of their games' features, and what none of them does. */
#ifndef COVER_COVER_H
#define COVER_COVER_H

#include "features.h"
#include "replay/report/report.h"
#include "replay/suite/suite.h"

/* Traces of other builds or settings may have other channels, so features go by their names. */
struct game_coverage {
    char *game;
    size_t traces;
    struct covered_feature {
        char *name;
        enum feature_kind kind;
        bool reached;
    } * features;
    size_t count;
};

struct coverage {
    struct results results; /* a match for each trace that was read or replayed to its end */
    struct game_coverage *games;
    size_t game_count;

    bool *kept;     /* for each trace, whether it is among the fewest; or NULL */
    bool is_fewest; /* that was proved */
};

/* A lean trace is replayed, as is any with a module or a setting given. */
void cover_suite(struct suite *suite, unsigned jobs, bool minimize, struct coverage *coverage);
void coverage_free(struct coverage *coverage);

/* A match, unless some trace could not be read or replayed. */
enum verdict coverage_verdict(const struct coverage *coverage);

/* Unless it is to tell `all`, it cuts long lists short. */
void coverage_report(struct buffer *out, struct report_style style, const struct coverage *coverage,
                     bool all);
void coverage_write(struct json_writer *json, const struct coverage *coverage);

#endif
