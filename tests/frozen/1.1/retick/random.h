/* Seeded random numbers (SplitMix64). The state is plain data: copy it to save it. */
#ifndef RETICK_RANDOM_H
#define RETICK_RANDOM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rtk_random {
    uint64_t state;
} rtk_random;

/* Streams of one seed are unrelated, so that drawing more from one does not move another. */
rtk_random rtk_random_seed(uint64_t seed, uint64_t stream);

uint64_t rtk_random_bits(rtk_random *random);

/* 0 to bound - 1, each equally likely. A bound of 0 gives 0. */
uint32_t rtk_random_below(rtk_random *random, uint32_t bound);

/* At least 0, and below 1. */
double rtk_random_unit(rtk_random *random);

float rtk_random_between(rtk_random *random, float low, float high);

#ifdef __cplusplus
}
#endif

#endif
