/* Values of the later run, made fit to be put into the earlier one. */
#ifndef WHY_TRANSPLANT_H
#define WHY_TRANSPLANT_H

#include "comparison.h"

/* Zeroed is empty. */
struct transplant {
    struct placement placement; /* that its addresses are for */
    struct poke {
        uint64_t address;
        uint64_t word, mask;
        uint8_t size;
        bool is_pointer;
    } * pokes;
    size_t count;
    bool has_gaps; /* it lacks something that the earlier run has no place for, such as a block */
};

/* Gives the earlier run what the later one would hold as that word. */
void transplant_add(struct transplant *transplant, const struct comparison *comparison,
                    const struct change *change, uint64_t later_word);

/* Gives it a word of its own. */
void transplant_add_own(struct transplant *transplant, const struct comparison *comparison,
                        const struct change *change, uint64_t word);

void transplant_apply(const struct transplant *transplant, const struct run *run);
void transplant_free(struct transplant *transplant);

#endif
