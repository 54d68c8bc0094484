/* What the steps of why_explain() share. search.c finds the frame in which things went wrong, and
 * origins.c what went wrong in it. */
#ifndef WHY_SEARCH_H
#define WHY_SEARCH_H

#include "order.h"

#define NO_FRAME UINT64_MAX

struct search {
    struct origins *origins;
    struct build builds[SIDES];
    struct comparison comparison;

    struct outcome outcome; /* of the two first runs */
    uint64_t diverged;      /* the frame in which their outputs first differ, or NO_FRAME */
    uint64_t last;          /* the last one up to there after which both have their memory */

    uint64_t *ignored; /* groups of changes that have been dealt with */
    size_t ignored_count;
    bool cannot_watch;
};

/* Compares two runs' memories, and drops the changes that are ignored. */
bool search_compare(struct search *search, const struct run runs[SIDES], struct error *error);

/* The frame in which a run of the earlier build that has been tampered with first gives other
 * outputs than a plain one: from the given frame, which it has just run, up to `last`. */
bool search_try(struct search *search, struct run *tampered, uint64_t frame, uint64_t last,
                uint64_t *moved, struct error *error);

/* Like that, for a run that the stage's frame has been tried on, however that went. */
bool search_try_stage(struct search *search, const struct stage *stage, struct run *tampered,
                      bool *moves, struct error *error);

/* The last frame that such a trial runs to. */
uint64_t search_horizon(const struct search *search, uint64_t frame);

void origins_insert(struct origins *origins, size_t place, struct origin origin);

/* Adds lines to a write's stack, and frees them. */
void origin_write_add(struct origin_write *write, struct source_lines lines);

/* Each of these adds to the origins. The first gives at most `most` of those of the stage's frame.
 * If the effect of them all is EFFECT_MOVES_OUTPUT, it finds out which of them has it. */
bool add_origins_of_frame(struct search *search, struct stage *stage, enum effect effect,
                          size_t most, struct error *error);

/* For when no memory tells: where the field that differs was published, or where the game crashed
 * or hung. */
void add_origin_of_output(struct search *search, struct stage *stage);

/* Goes back from the origin at `place` to the code that has changed, and may put other origins
 * before it. In each build it looks as far as the watch at which they part; or in all of the frame,
 * if that watches nothing. It needs a comparison. */
void look_into_code(struct search *search, struct stage *stage, const struct watch partings[SIDES],
                    size_t place);

/* A part of that: looks among some functions of the later build for one that returns something
 * else, which moves the output. Its origin goes before the one at `place`, or after it if that is
 * only the result being stored. */
void add_origin_of_result(struct search *search, struct stage *stage,
                          const struct area *const *functions, size_t count,
                          const struct watch partings[SIDES], size_t place);

#endif
