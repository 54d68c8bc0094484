/* Elementary functions that give the same bits on every machine.
 *
 * libm's sin, exp, pow and atan2 differ between CPUs. These use only the operations that IEEE 754
 * defines exactly, so they do not. sqrt, fabs, floor and fmod from <math.h> are exact and safe.
 * Compile your own code with -ffp-contract=off.
 *
 * Results are within a few units in the last place, but for rtk_pow, whose relative error grows to
 * about 1e-13 at the ends of the range. Angles beyond 1e6 radians lose accuracy, not determinism.
 */
#ifndef RETICK_MATH_H
#define RETICK_MATH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RTK_PI 3.14159265358979323846
#define RTK_PI_F 3.14159265358979323846f

double rtk_sin(double angle);
double rtk_cos(double angle);
double rtk_tan(double angle);
double rtk_atan2(double y, double x);
double rtk_exp(double x);
double rtk_log(double x);
double rtk_pow(double base, double exponent);

/* Both clamp x to -1..1, since a dot product of unit vectors often lies just outside. */
double rtk_asin(double x);
double rtk_acos(double x);

/* Cheaper, and as accurate as a float can be. */
float rtk_sinf(float angle);
float rtk_cosf(float angle);
void rtk_sincosf(float angle, float *sine, float *cosine);
float rtk_atan2f(float y, float x);

/* The same direction, in -pi..pi. */
float rtk_wrap_anglef(float angle);

/* Rounds toward zero. Unlike a cast it saturates, and gives 0 for NaN, on every CPU. */
static inline int32_t rtk_to_int(double x)
{
    if (x > INT32_MIN && x < INT32_MAX)
        return (int32_t)x;
    if (x > 0)
        return INT32_MAX;
    return x < 0 ? INT32_MIN : 0;
}

/* libm's fmin and fmax may return either of -0 and 0; these always return the same one. */
static inline float rtk_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float rtk_maxf(float a, float b)
{
    return a > b ? a : b;
}

/* NaN gives low. */
static inline float rtk_clampf(float x, float low, float high)
{
    return rtk_minf(rtk_maxf(x, low), high);
}

static inline float rtk_lerpf(float from, float to, float share)
{
    return from + (to - from) * share;
}

#ifdef __cplusplus
}
#endif

#endif
