/* Inputs at random, within their declared ranges. They depend only on the seed and the frame. */
#ifndef INPUTS_RANDOM_INPUTS_H
#define INPUTS_RANDOM_INPUTS_H

#include "inputs.h"

/* With the pilot on, they disturb it now and then instead of replacing it. */
void random_inputs(struct inputs *inputs, const struct schema *schema, uint64_t seed,
                   uint64_t frame);

#endif
