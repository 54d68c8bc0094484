/* Reads the game's x86-64 code, so that two builds of it can be compared wherever things lie.
 * Without Zydis, or on another processor, no function has changed and none has instructions. */
#ifndef WHY_MACHINE_CODE_H
#define WHY_MACHINE_CODE_H

#include "memory.h"

extern const bool can_read_machine_code;

/* For the later build's area of a function that both have: the address of the first instruction
 * that is not as in the earlier build, or 0 if the function has not changed. */
uint64_t code_first_difference(const struct memory memories[SIDES], const struct area *function);

struct instruction {
    uint64_t address;

    /* A digest of its operation, its constants and the members and globals that it uses, but not of
     * its registers. It is 0 for one that only moves a value between registers and the stack. */
    uint64_t meaning;
    bool starts_block; /* it may run when the one before it has not, or the other way round */
    bool is_call;
};

/* The caller frees the array. */
struct instruction *code_instructions(const struct memory *memory, const struct area *function,
                                      size_t *count);

#endif
