/* Both builds just before one frame, from where that frame can be run any number of times: plainly,
 * or under watchpoints. */
#ifndef WHY_STAGE_H
#define WHY_STAGE_H

#include "os/tracee.h"
#include "transplant.h"

enum {
    DEEPEST_STACK = 64,
};

struct stage {
    struct build *builds;
    uint64_t frame;
    struct transplant transplant; /* what the earlier build is given first */
    struct run starts[SIDES];     /* closed until they are needed, and for frame 0 */
};

/* A run whose next frame is the stage's. Close it in any case. */
bool stage_start(struct stage *stage, enum side side, struct run *run, struct error *error);

/* Runs that frame. */
bool stage_step(const struct stage *stage, struct run *run, struct error *error);

void stage_close(struct stage *stage);

/* What to watch in a frame. It borrows its pointers. */
struct watch {
    const struct placement *placement; /* that all addresses here and in the log are for */
    struct watched {
        struct watchpoint point; /* may be a part of the value */
        uint64_t address;        /* of the value */
        uint8_t size;
    } values[WATCHPOINTS];
    uint64_t most_hits; /* after so many writes to a value, it is watched no more; 0 for no limit */

    /* At this write to the first value, counted from 1, the stack is taken or the transplant
     * applied. With no value, the stack is taken where the game crashes or hangs. */
    uint64_t stop_at;
    const struct transplant *transplant;
    bool takes_stack;

    /* A function whose results are noted, or 0. At most one value is then watched. */
    uint64_t function;
    struct function_output output;
    const struct watch_log *other_results; /* for it to return instead, or NULL */

    /* Instructions whose first running is noted, by address. Only for stage_observe(). */
    const uint64_t *places;
    size_t place_count;
};

/* Zeroed is empty. */
struct watch_log {
    uint64_t starts[WATCHPOINTS]; /* the values as the frame began */
    struct hit {
        int value;     /* which */
        uint64_t word; /* that it then had */
        uint64_t code; /* an address in the instruction that wrote it */
    } * hits;
    size_t hit_count;

    struct call_result {
        uint64_t caller; /* an address in the call */
        uint8_t *bytes;
    } * results;
    size_t result_count;

    size_t *reached; /* among the places, in the order of their first running */
    size_t reached_count;

    uint64_t stack[DEEPEST_STACK]; /* an address in each call, the innermost first */
    size_t depth;
};

void watch_log_free(struct watch_log *log);

/* Like stage_step(), but it fails only if the game cannot be watched. */
bool stage_watch(const struct stage *stage, struct run *run, const struct watch *watch,
                 struct watch_log *log, struct error *error);

/* The same, in a run that is only for that, and is ended as soon as all has been seen. */
bool stage_observe(struct stage *stage, enum side side, const struct watch *watch,
                   struct watch_log *log, struct error *error);

#endif
