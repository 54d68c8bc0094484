/* The timer of guns and of the tongue: a byte that grows each frame, and goes off on the carry. */
#ifndef SHOOTER_ACCUMULATOR_H
#define SHOOTER_ACCUMULATOR_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CARRY = 256
};

typedef struct accumulator {
    int32_t rate;
    int32_t reloads; /* the byte starts again at random, below this; if 0 it just wraps around */
} accumulator;

/* Runs one frame. True on the carry; a random reload is then up to the caller. */
static inline bool accumulate(accumulator timer, int32_t *charge)
{
    int32_t sum = *charge + timer.rate;
    *charge = sum % CARRY;
    return sum >= CARRY;
}

/* Counts the frame of the carry too, so it is at least 1. */
static inline int32_t frames_to_carry(accumulator timer, int32_t charge)
{
    return (CARRY - charge + timer.rate - 1) / timer.rate;
}

#endif
