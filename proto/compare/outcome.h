/* The result of judging one trace. Every kind of report is made from it. */
#ifndef COMPARE_OUTCOME_H
#define COMPARE_OUTCOME_H

#include "core/value.h"
#include "trace/trace.h"

struct difference {
    bool found;
    uint64_t frame;
    uint64_t last_frame; /* later than `frame` where only digests tell: it lies somewhere between */
    bool has_values;

    /* The path of a value; of a row, which is "present" or "absent"; of a field or a channel, which
     * is "present" or "removed"; or "end". NULL for a fault, which has a message instead. */
    char *field;
    char *row_name; /* the label in the row's field `name`, if it has one: a joint's, say */
    struct value expected;
    struct value actual;
    char *message;
    char *last_lines; /* of a fault: what the game printed last, if that was not shown */

    bool has_angle;
    double angle; /* between two rotations, in degrees */
};

/* The furthest that a field's values were apart. */
struct gap {
    char *field; /* its path at that moment; NULL if there is no gap */
    char *row_name;
    uint64_t frame;
    double size;
    char *unit; /* or NULL */
};

enum gap_kind {
    GAP_FIRST_FIELD, /* in the field that differed first, if it is neither of the others */
    GAP_POSITION,
    GAP_ROTATION,
    GAP_KINDS,
};

struct channel_outcome {
    char *name;
    enum channel_kind kind;
    uint64_t last_frame;
    uint64_t frames; /* in which it differs; or, by digests, may differ */
    struct difference first;
    struct gap gaps[GAP_KINDS];
};

/* A `never` rule that gave rows, with the earliest of them. */
struct violation {
    char *rule;
    bool has_frame; /* the row has such a column */
    uint64_t frame;
    uint64_t rows;
    struct texts columns;
    struct value *values;
};

/* A `sometimes` rule, and whether it gave a row in this trace. */
struct expectation {
    char *rule;
    char *sql;
    bool held;
};

/* What a resynced comparison of two builds found. */
enum resync {
    RESYNC_NONE, /* none was asked for */
    RESYNC_IDENTICAL,
    RESYNC_ROUNDING,
    RESYNC_CHANGED,
    RESYNC_UNAVAILABLE,
};

/* Every selected value of these channels was compared in these frames. */
struct compared {
    uint64_t first;
    uint64_t count;
    struct texts channels;
};

/* It owns all of this. Zeroed is not judged. */
struct outcome {
    char *path;
    char *game;
    uint64_t build; /* that was run */
    enum verdict verdict;
    char *message;  /* why it could not be judged */
    bool no_module; /* and that was for want of a module that loads */
    bool bad_rule;  /* or for a rule that does not fit this build */

    uint64_t frames;  /* the last frame of the trace */
    uint64_t reached; /* the last frame that both runs completed */
    struct compared compared;
    double frames_per_second;
    struct texts notes;
    bool against_baseline; /* what was expected came from another build, not from the trace */
    uint64_t baseline_build;
    enum resync resync;
    bool what_if;   /* it ran with other settings or rules than the trace has */
    bool is_part;   /* it is a match of the compared frames, and other shards have the rest */
    double seconds; /* that judging it took */

    struct difference first;
    struct difference fault;          /* a crash, hang or failure, after `first` or the same */
    struct channel_outcome *channels; /* those that differ, the earliest first */
    size_t channel_count;
    size_t matching_channels; /* other than inputs */
    bool inputs_differ;

    struct violation *violations; /* the earliest first */
    size_t violation_count;
    struct expectation *expectations;
    size_t expectation_count;
};

/* Says which trace it is about. */
void outcome_describe(struct outcome *outcome, const struct trace *trace);

static inline enum verdict outcome_verdict(const struct outcome *outcome)
{
    return outcome->verdict == VERDICT_UNJUDGED ? VERDICT_ERROR : outcome->verdict;
}

/* All that was to be judged has been. It is a match, unless something else was found. */
void outcome_pass(struct outcome *outcome);

/* Takes on the error's verdict and message, if that is worse than what it has. A fault is taken to
 * be in frame 0. */
void outcome_fail(struct outcome *outcome, const struct error *error);

/* The game ended with a fault in that frame. */
void outcome_fault(struct outcome *outcome, enum verdict verdict, uint64_t frame,
                   const char *message);

/* After outcome_fault(): adds what the game printed last. Takes NULL. */
void outcome_add_last_lines(struct outcome *outcome, const char *last_lines);

/* At the end of that frame, the two runs were in these states, such as "finished" and "running". */
void outcome_end_differs(struct outcome *outcome, uint64_t frame, const char *before,
                         const char *now);

/* Takes it over. */
void outcome_add_violation(struct outcome *outcome, struct violation *violation);

/* Replaces its verdict and all that was compared and found with those of another run of the same
 * trace, which is left with the old ones. Notes stay where they are. */
void outcome_take_findings(struct outcome *outcome, struct outcome *other);

/* Adds those of the other's notes that it does not have. */
void outcome_take_notes(struct outcome *outcome, const struct outcome *other);

/* Extends a match by that of the frames right after it. False if the two are not so. */
bool outcome_append(struct outcome *outcome, const struct outcome *later);

/* "rounding"; NULL for RESYNC_NONE. */
const char *resync_name(enum resync resync);

void outcome_free(struct outcome *outcome);

void difference_copy(struct difference *copy, const struct difference *difference);
void difference_free(struct difference *difference);
void violation_free(struct violation *violation);
void channel_outcome_free(struct channel_outcome *channel);

#endif
