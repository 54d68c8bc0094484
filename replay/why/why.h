/* Finds where two runs of a trace began to differ: in which frame, in which value of the game's
 * memory, and at which line that was written. The runs may be of two builds, or of one build under
 * two set-ups of the probe. docs/why.md tells how. */
#ifndef WHY_WHY_H
#define WHY_WHY_H

#include "replay/report/report.h"
#include "replay/suite/job.h"

/* The two runs. */
enum side {
    BEFORE,
    AFTER,
    SIDES,
};

/* It borrows its pointers. */
struct why_request {
    const struct trace *trace;

    /* Each launch names a module. Its worker is the usual one, or NULL: the probe beside that is
     * what runs. Its set-up may be NULL, to hold everything still. */
    struct playback_options sides[SIDES];
};

struct call {
    char *function; /* or NULL */
    char *file;     /* or NULL */
    int line;
};

/* Where a run wrote a value: that line first, then its callers in the game, inlined ones too. */
struct origin_write {
    struct call *stack; /* NULL if the run did not write it */
    size_t depth;
    bool is_made;         /* even if in no code of the game's */
    bool wrote_elsewhere; /* not at the point where the other run did, but in that frame */

    /* For a debugger to stop there again, under the probe. */
    struct watched_bytes {
        uint64_t address; /* on the probe's heap; or, if `in_module`, counted from retick_game() */
        uint8_t size;     /* 0 if there are none */
        bool in_module;
    } watched;
    uint64_t
        change_number; /* of those bytes in the frame, from 1; 0 if it left them as they were */
};

enum origin_kind {
    ORIGIN_WRITTEN,
    ORIGIN_RETURNED,  /* by a function that has changed; the "write" is that function */
    ORIGIN_CHANGED,   /* as the next origin, but the "write" is a changed line that ran before */
    ORIGIN_INITIAL,   /* it differs as the module is loaded; the "write" is its definition */
    ORIGIN_PUBLISHED, /* no memory kept it; the "write" is the call of publish() */
    ORIGIN_FAULT, /* nothing differed before a crash, a hang or fail(); the "write" is where that
                     was */
};

/* What came of giving the new value to the old run. */
enum effect {
    EFFECT_NONE,
    EFFECT_UNKNOWN,
    EFFECT_MOVES_OUTPUT,
};

struct origin {
    enum origin_kind kind;
    uint64_t frame;
    char *name;                 /* "players[0].mo->threshold" */
    struct value values[SIDES]; /* at the end of that frame */
    struct origin_write writes[SIDES];
    struct changed_line {
        enum side side;
        struct origin_write place;
    } * changed; /* that ran before, the likeliest first */
    size_t changed_count;
    enum effect effect;
    bool shares_line; /* it does no harm itself, but the next origin comes from its line */
    bool is_watched;  /* if not, nothing is known of its writes */
};

/* The later build's, or else the earlier one's. Its stack may be empty. */
static inline const struct origin_write *origin_first_write(const struct origin *origin)
{
    return &origin->writes[origin->writes[AFTER].depth ? AFTER : BEFORE];
}

/* It owns all of this. Zeroed is empty. */
struct origins {
    struct origin *items; /* the likeliest first */
    size_t count;
    uint64_t diverged_frame; /* in which the outputs first differed, if `has_diverged` */
    bool has_diverged;
    time_t built; /* when the later module was. A source that is newer is not shown */
    bool is_complete;
    struct texts notes; /* what could not be done */
};

/* It does what it can, and notes the rest. The runs need not differ in their outputs. */
void why_explain(const struct why_request *request, struct origins *origins);

/* For a job's trace, on the module that each set has for its game. */
void why_explain_job(struct job *job, const struct modules *before, const struct modules *after,
                     struct origins *origins);

void origins_free(struct origins *origins);

/* Indented lines, with the notes. The sides are named by the style, or else "before" and "after".
 */
void report_origins(struct buffer *out, struct report_style style, const struct origins *origins);

/* The headline of an outcome and its first difference, and then those lines. */
void report_explanation(struct buffer *out, struct report_style style,
                        const struct outcome *outcome, const struct origins *origins);

/* "origins" and "origin_notes", as members of the open object. */
void write_origins(struct json_writer *json, const struct origins *origins);

#endif
