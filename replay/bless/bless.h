/* Accepts a change of behavior: keeps each trace's inputs, and records the rest anew. */
#ifndef BLESS_BLESS_H
#define BLESS_BLESS_H

#include "replay/report/report.h"
#include "replay/suite/suite.h"

struct bless_options {
    bool dry_run;
    bool repilot; /* the pilot drives again, under the recorded overrides */

    /* What moved is told against these builds, and not the recordings. It may be empty. */
    const struct modules *baseline;
    bool resync;
};

enum blessing_action {
    BLESSING_REFUSED,   /* the outcome says why, and the trace is as it was */
    BLESSING_UNCHANGED, /* byte for byte */
    BLESSING_REWRITTEN, /* or would be; the outcome says what moved */
};

struct blessing {
    enum blessing_action action;
    bool inputs_misfit; /* the pilot would no longer play as it was recorded to */
};

/* Fills in an outcome and a blessing for each trace of the suite. */
void bless_suite(struct suite *suite, const struct bless_options *options, struct results *results,
                 struct blessing *blessings);

const char *blessing_name(enum blessing_action action, bool dry_run);

/* Only a refusal counts against it. */
enum verdict blessings_verdict(const struct results *results, const struct blessing *blessings);

/* Each trace, and then a summary that ends with the refusals. */
void report_blessings(struct buffer *out, struct report_style style, const struct results *results,
                      const struct blessing *blessings, bool dry_run);

/* "14 traces: 13 blessed, 1 refused" */
void report_blessing_counts(struct buffer *out, const struct results *results,
                            const struct blessing *blessings, bool dry_run);

/* As members of the open object. */
void write_blessings(struct json_writer *json, const struct results *results,
                     const struct blessing *blessings, bool dry_run);

#endif
