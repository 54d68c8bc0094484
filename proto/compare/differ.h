/* Compares a recorded run with an actual one, which may have another schema, and says what differed
 * first and what followed. It is given rows; checker.h feeds it from a trace. */
#ifndef COMPARE_DIFFER_H
#define COMPARE_DIFFER_H

#include "pair.h"

struct differ {
    const struct rules *rules;
    struct schema recorded; /* with the renames applied */
    const struct schema *actual;
    struct pair *pairs; /* for each recorded channel */
    struct texts notes;
    bool looking_for_rows;
    bool digests_decide; /* for the caller to set: nothing is left undecided */
    bool
        faults_must_repeat; /* likewise: a recorded fault that is gone is a difference, not a fix */
    char *undecided;        /* what digests could not settle, or NULL */
};

/* How one of the runs ended. END_NONE if it could have gone on, as far as is known. */
struct run_end {
    uint64_t frame;
    enum end end;
    const char *message;
};

/* It borrows the actual schema and the rules. In a replay the inputs are the same by construction,
 * and are left out. It fails, with nothing to free, if the rules leave nothing to compare. */
bool differ_init(struct differ *differ, const struct schema *recorded, const struct schema *actual,
                 const struct rules *rules, bool compare_inputs, struct error *error);
void differ_free(struct differ *differ);

/* Compares all channels of a frame. */
void differ_compare(struct differ *differ, const struct frame *recorded,
                    const struct frame *actual);

/* Lets the rules see an actual frame that is compared in some other way. */
void differ_observe(struct differ *differ, const struct frame *actual);

bool differ_has_found(const struct differ *differ);

/* Moves the findings into an outcome, with what the two ends add to them. */
void differ_conclude(struct differ *differ, struct run_end recorded, struct run_end actual,
                     struct outcome *outcome);

#endif
