/* What a pointer's declared type does not tell: the class of an object, the struct that begins with
 * that type, what a void pointer points to, and how far an array goes. A wrong guess costs a good
 * name, but hides no difference other than in what it takes for padding. */
#ifndef WHY_GUESS_H
#define WHY_GUESS_H

#include "memory.h"

/* What has been worked out for one build. Zeroed is nothing. */
struct guesses {
    void *tree;
};

/* The type of what lies at an address in that area. `declared` may be NULL, or opaque; so may the
 * result. Where the address is that of a base class, it is moved to that of the whole object. */
const struct data_type *guess_type(struct guesses *guesses, const struct memory *memory,
                                   const struct area *area, const struct data_type *declared,
                                   uint64_t *address);

/* Whether the bytes at an address could be of that type: its pointers lead somewhere, and its bools
 * are 0 or 1. The second also asks that one of its pointers is set. */
bool could_be(const struct memory *memory, const struct data_type *type, uint64_t address);
bool looks_like(const struct memory *memory, const struct data_type *type, uint64_t address);

/* Whether it ends with an array that declares no length. */
bool is_open_ended(const struct data_type *type);

void guesses_free(struct guesses *guesses);

#endif
