/* Accepts a change of behavior: keeps each trace's inputs, and records the rest anew. */
#ifndef REPLAY_BLESS_H
#define REPLAY_BLESS_H

#include "replay/suite/results.h"
#include "replay/suite/suite.h"

struct bless_options {
    bool dry_run;
    bool repilot; /* the pilot drives again, under the recorded overrides */
};

enum blessing {
    BLESSING_REFUSED,   /* the outcome says why, and the trace is as it was */
    BLESSING_UNCHANGED, /* byte for byte */
    BLESSING_REWRITTEN, /* or would be; the outcome says what moved */
};

/* Fills in an outcome and a blessing for each trace of the suite. */
void bless_suite(struct suite *suite, const struct bless_options *options, struct results *results,
                 enum blessing *blessings);

#endif
