/* Finds out why a game is not deterministic, by replaying a trace while one thing at a time varies
 * and all else is held still. docs/determinism.md describes the causes. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "replay/report/report.h"
#include "replay/suite/suite.h"

/* In the order of a report. */
enum cause {
    CAUSE_HEAP,
    CAUSE_STACK,
    CAUSE_PROCESS,
    CAUSE_GLOBAL,
    CAUSE_SAVE,
    CAUSE_FP_MODE,
    CAUSE_PILOT,
    CAUSES,
};

struct finding {
    bool tried;
    struct difference first; /* not found if the game is innocent of this */
    char *condition;         /* what brought it out: "with the pilot off" */
};

/* It owns all of this. Zeroed is empty. */
struct diagnosis {
    struct outcome outcome; /* the verdict, the notes, and a fault that is the same in every run */
    struct finding findings[CAUSES];
};

/* Checks the suite's one trace. */
void check_suite(struct suite *suite, struct diagnosis *diagnosis);
void diagnosis_free(struct diagnosis *diagnosis);

void report_diagnosis(struct buffer *out, struct report_style style,
                      const struct diagnosis *diagnosis);

/* As members of the open object. */
void write_diagnosis(struct json_writer *json, const struct diagnosis *diagnosis);

#endif
