/* One replay of a page: its runs, their timeline and as many of their frames as there is room for,
 * as JSON. page/types.d.ts describes it from the other side. */
#ifndef VIEW_PAGE_MODEL_H
#define VIEW_PAGE_MODEL_H

#include "excerpt.h"
#include "replay/suite/job.h"

/* It borrows all of these. */
struct page_model {
    struct job *job;                       /* for its rules, and to be told of the progress */
    const struct trace *traces[MOST_RUNS]; /* the actual one may be NULL */
    const char *labels[MOST_RUNS];         /* what the runs are called */
    bool compare_inputs;
    const struct outcome *outcome; /* of comparing the two, or NULL */
    struct texts *notes;           /* for the reader; more may be added */

    /* The page fills these in. */
    const struct range *frames; /* the window that the user asked for, or NULL */
    const char *command;        /* that writes this replay again, less the name of the file */
};

/* What one came to hold. */
struct coverage {
    struct excerpt excerpt;
    uint64_t last_frame; /* of the longer run, as far as it can be read */
    bool damaged;
};

/* Adds an object of at most `room` bytes, and says which frames it has. On failure it adds nothing.
 */
bool page_model_write(struct buffer *out, const struct page_model *model, size_t room,
                      struct coverage *coverage, struct error *error);

#endif
