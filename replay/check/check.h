/* Finds out why a game is not deterministic, by replaying a trace while one thing at a time varies
 * and all else is held still. docs/checking.md describes the causes. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "causes.h"
#include "foreign_locale.h"
#include "replay/report/report.h"
#include "trial.h"

struct finding {
    bool tried;
    struct difference first; /* not found if the game is innocent of this */
    char *condition;         /* what brought it out: "with the pilot off" */

    bool has_trial; /* that brings it out every time */
    struct trial trial;

    /* Where it began, as far as that is known. */
    uint64_t snapshot_frame; /* the two runs' snapshots differ after it; or 0 */
    bool has_save_frame;
    uint64_t save_frame; /* after which the harmful snapshot was taken */
    bool has_window;
    uint64_t window[2]; /* the recorded game was changed between these frames */
    struct origins origins;
};

/* It owns all of this. Zeroed is empty. */
struct diagnosis {
    struct outcome outcome; /* the verdict, the notes, and a fault that is the same in every run */
    struct finding findings[MECHANISMS];
    struct use_list *uses; /* for each kind; NULL if the trace does not open */
    struct foreign_locale locale;
};

/* Checks the suite's one trace. RTK_REWINDS implies `rollback`. */
void check_suite(struct suite *suite, bool rollback, struct diagnosis *diagnosis);
void diagnosis_free(struct diagnosis *diagnosis);

void report_diagnosis(struct buffer *out, struct report_style style,
                      const struct diagnosis *diagnosis);

/* As members of the open object. */
void write_diagnosis(struct json_writer *json, const struct diagnosis *diagnosis);

#endif
