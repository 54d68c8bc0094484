/* Which lines of source the two builds have compiled to different code.
 *
 * An optimizing compiler answers a small edit with other registers and another order in all of a
 * function. So instructions are compared by their meaning, line by line, and in no order. */
#ifndef WHY_CODE_CHANGES_H
#define WHY_CODE_CHANGES_H

#include "comparison.h"

enum {
    MOST_CHANGED_CODE = 512 * 1024 /* bytes in each build, whose lines are compared */
};

/* A function that has other code in the other build, or is not in it. */
struct changed_function {
    const struct area *area;
    uint64_t first_difference; /* in the later build, if the earlier has it too */
    struct outline outline;
};

/* An instruction that the other build lacks. */
struct clue {
    const struct changed_function *function;
    uint64_t address;
    uint64_t block; /* an instruction that runs if and only if this one does */
    double weight;  /* 1 for a plain one of which there is no doubt */

    /* The line that is to blame, which may be that of an inlined call. */
    size_t call; /* in the outline */
    int line;
    uint64_t line_key; /* the same in both builds */
};

/* It borrows from the comparison. */
struct code_changes {
    struct code_change_side {
        struct changed_function *functions;
        size_t function_count;
        uint64_t size; /* of them all */
        struct clue *clues;
        size_t clue_count;
    } sides[SIDES];
    bool is_too_large; /* for clues */
};

void code_changes_find(struct code_changes *changes, const struct comparison *comparison);
void code_changes_free(struct code_changes *changes);

#endif
