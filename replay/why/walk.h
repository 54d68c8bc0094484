/* What the two halves of a comparison's walk share. walk.c finds the objects, by following
 * pointers; values.c compares what is in each, and hands back the pointers that it meets. */
#ifndef WHY_WALK_H
#define WHY_WALK_H

#include "comparison.h"

/* In a memory's marks. */
enum mark {
    MARK_COVERED = 1, /* some object has this byte */
    MARK_CHANGED = 2, /* a change begins here */
};

/* A pointer in both runs. */
struct link_pair {
    struct change change; /* that it is, if the two lead to different things */
    struct shape *target; /* as declared, or NULL */
    uint64_t counts[SIDES];
    bool is_vector; /* and then those are its lengths */
    bool is_bare;   /* it is a global by itself */
};

struct link_pairs {
    struct link_pair *items;
    size_t count;
};

struct walk {
    struct comparison *comparison;
    struct link_pairs met;       /* and not yet looked at */
    struct link_pairs doubtful;  /* whose two ends lie differently, and so may not be one thing */
    struct link_pairs unsettled; /* to be judged once all objects are known */
    bool has_moved_things;       /* on the heap, so that equal addresses need not be one thing */
};

void walk_mark(struct walk *walk, enum side side, uint64_t address, uint64_t size, bool covered);
void walk_add_change(struct walk *walk, const struct change *change);

/* Adds an object, and compares it. */
void walk_enter(struct walk *walk, struct object object);

/* Compares the bytes that follow an object, and that no other covers. */
void walk_compare_rest(struct walk *walk, size_t place);

#endif
