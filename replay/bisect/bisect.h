/* Finds the commits that changed how a game behaves on some traces. It runs in the repository of
 * the present folder, and leaves its checkout alone. */
#ifndef BISECT_BISECT_H
#define BISECT_BISECT_H

#include "builds.h"
#include "changeset.h"
#include "replay/report/report.h"
#include "replay/suite/suite.h"
#include "replay/why/why.h"

/* It borrows all of these. */
struct bisect_request {
    const char *good;
    const char *bad; /* NULL for the working tree */
    struct recipe recipe;
    bool all;          /* compare every commit with the one before it */
    bool rebuild;      /* reuse nothing from earlier bisections */
    bool hunks;        /* go on inside each commit that is blamed */
    bool against_good; /* compare with the good end's build, and not with the recordings */
    bool resync;       /* the same, and pass over what differs by rounding only */
    bool rules;        /* judge by `never` and `sometimes` alone. It goes with neither of those */
    bool split;        /* long traces, where they are compared with their recordings */
    unsigned jobs;
    void (*begin)(const char *commit); /* it is about to be built and tested */
    void (*tell)(const char *line);    /* how that went */
};

struct culprit {
    /* The commits that may have made the change, the oldest first. All but the last cannot be run.
     */
    struct texts candidates;
    struct texts subjects;
    bool is_uncommitted; /* the last of them stands for the working tree */

    struct outcome outcome; /* before and after, of the trace that differs earliest */
    size_t trace_count;     /* that differ */

    bool is_explained; /* both neighbors have debug information, and these are from `why` */
    struct origins origins;

    /* If they were asked for: the hunks that make that difference, of how many. */
    struct hunk_text *hunks;
    size_t hunk_count;
    size_t hunks_in_all;
};

/* It owns all of this. Zeroed is empty. */
struct bisection {
    struct culprit *culprits; /* the oldest first */
    size_t count;
    size_t builds; /* that were not reused */
};

/* The suite needs a `stop` flag, and no modules. If the game is nondeterministic, that is the
 * error's verdict. After any error there are no culprits. Free the bisection in any case. */
bool bisect(struct suite *suite, const struct bisect_request *request, struct bisection *bisection,
            struct error *error);
void bisection_free(struct bisection *bisection);

void bisection_report(struct buffer *out, struct report_style style,
                      const struct bisection *bisection);

/* As members of the open object. */
void bisection_write(struct json_writer *json, const struct bisection *bisection);

#endif
