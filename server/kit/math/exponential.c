/* Powers of two are split off exactly, and a short series covers what is left. */
#include <retick/math.h>

#include <math.h>
#include <stdbool.h>

/* ln 2 in two parts. The first has 32 bits, so its product with any exponent is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define SQRT_HALF 0.70710678118654752

/* Past these, the result is infinite or zero. */
#define LARGEST_EXPONENT 710.0
#define SMALLEST_EXPONENT (-746.0)

enum {
    EXP_TERMS = 14,
    LOG_TERMS = 12,
};

double rtk_exp(double x)
{
    if (isnan(x))
        return NAN;
    if (x > LARGEST_EXPONENT)
        return INFINITY;
    if (x < SMALLEST_EXPONENT)
        return 0;

    double twos = floor(x / LN2_HIGH + 0.5);
    double rest = x - twos * LN2_HIGH - twos * LN2_LOW;
    double sum = 1;
    for (int i = EXP_TERMS; i > 0; i--)
        sum = 1 + rest * sum / i;
    return ldexp(sum, (int)twos);
}

double rtk_log(double x)
{
    if (!(x > 0))
        return x == 0 ? -INFINITY : NAN;
    if (isinf(x))
        return x;

    int twos;
    double fraction = frexp(x, &twos);
    if (fraction < SQRT_HALF) {
        fraction *= 2;
        twos--;
    }

    /* ln f = 2 atanh((f - 1) / (f + 1)) */
    double z = (fraction - 1) / (fraction + 1);
    double sum = 0;
    for (int i = LOG_TERMS - 1; i >= 0; i--)
        sum = 1.0 / (2 * i + 1) + z * z * sum;
    return twos * LN2_HIGH + (2 * z * sum + twos * LN2_LOW);
}

double rtk_pow(double base, double exponent)
{
    if (exponent == 0 || base == 1)
        return 1;
    if (base < 0 && floor(exponent) != exponent)
        return NAN;

    bool negative = signbit(base) && fabs(fmod(exponent, 2)) == 1;
    double magnitude = base == -1 ? 1 : rtk_exp(exponent * rtk_log(fabs(base)));
    return negative ? -magnitude : magnitude;
}
