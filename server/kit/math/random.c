#include <retick/random.h>

#define GOLDEN_GAMMA UINT64_C(0x9e3779b97f4a7c15)

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

rtk_random rtk_random_seed(uint64_t seed, uint64_t stream)
{
    return (rtk_random){scramble(scramble(seed) + stream * GOLDEN_GAMMA)};
}

uint64_t rtk_random_bits(rtk_random *random)
{
    random->state += GOLDEN_GAMMA;
    return scramble(random->state);
}

uint32_t rtk_random_below(rtk_random *random, uint32_t bound)
{
    /* With 64 bits drawn for 32, the remainder's bias is under one part in four billion. */
    return bound ? (uint32_t)(rtk_random_bits(random) % bound) : 0;
}

double rtk_random_unit(rtk_random *random)
{
    return (double)(rtk_random_bits(random) >> 11) * 0x1p-53;
}

float rtk_random_between(rtk_random *random, float low, float high)
{
    return (float)(low + ((double)high - low) * rtk_random_unit(random));
}
