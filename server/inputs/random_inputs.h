/* Plays at random, within each input's range and by its weights. What is set for a frame depends
 * only on the arguments. With the pilot on, that drives, and is disturbed now and then. */
#ifndef INPUTS_RANDOM_INPUTS_H
#define INPUTS_RANDOM_INPUTS_H

#include "inputs.h"
#include "weights.h"

/* In frame 1, every held input is set. */
void random_inputs(struct inputs *inputs, const struct schema *schema, uint64_t seed,
                   uint64_t frame);

#define HABITS 24

/* How each input is used: left alone, held at its largest, or changed at some pace, boldly or
 * gently. Few things in a game are reached by moving every control at once. A search passes on the
 * manners that got somewhere, with small changes. */
struct manner {
    uint64_t seed;
    uint8_t habits[HABITS]; /* the inputs take them in turn */
};

/* A new seed, and some other habits than the parent's. With NULL, all are new. */
struct manner manner_vary(const struct manner *parent, rtk_random *random);

/* `frame` counts from 1, where the manner takes over. Held inputs go on from what they were. */
void mannered_inputs(struct inputs *inputs, const struct schema *schema,
                     const struct manner *manner, uint64_t frame);

#endif
