/* The one or two runs that a replay shows, read side by side. */
#ifndef VIEW_RUNS_H
#define VIEW_RUNS_H

#include "compare/differ.h"
#include "trace/cursor.h"

enum {
    RECORDED, /* or the only one */
    ACTUAL,
    MOST_RUNS,
};

struct run {
    const struct trace *trace;
    const struct schema *schema; /* the trace's; beside an actual run, with the renames applied */
    struct cursor *cursor;
    uint64_t frame_count; /* from frame 0, as far as it can be read */
    struct frame frame;   /* the one last read; without channels if the run does not have it */
};

/* It must stay where it is. */
struct runs {
    struct run items[MOST_RUNS];
    size_t count;
    bool damaged;         /* one of them is, as far as is known yet */
    struct differ differ; /* zeroed, unless there are two runs with something to compare */
};

/* It borrows the traces and the rules. `actual` may be NULL. */
void runs_open(struct runs *runs, const struct trace *recorded, const struct trace *actual,
               const struct rules *rules, bool compare_inputs);
void runs_close(struct runs *runs);

/* Of the longer one. */
uint64_t runs_frame_count(const struct runs *runs);

/* Reads a frame of each run that has it. A run that turns out to be damaged there is made to end
 * before it, and that is the error. */
bool runs_read(struct runs *runs, uint64_t frame, struct error *error);

/* In the frame last read. NULL past the run's end, for the outputs of a frame that the game never
 * completed, and for those of a lean trace. */
const struct rows *run_rows(const struct run *run, const struct channel *channel);

/* Compares one pair in the frame last read. False also if either side has nothing to compare. */
bool runs_differ(const struct runs *runs, struct pair *pair, struct mismatch_listener listener);

#endif
