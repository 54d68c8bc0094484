/* Each function folds its argument into a small interval and sums a Taylor series there. */
#include <retick/math.h>

#include <math.h>
#include <stdbool.h>

/* pi/2 in three parts. The first two have 33 bits, so small multiples of them are exact. */
#define HALF_PI_HIGH 0x1.921fb544p0
#define HALF_PI_MIDDLE 0x1.0b4611a6p-34
#define HALF_PI_LOW 0x1.3198a2e037073p-69
#define LARGEST_EXACT_ANGLE 1e6

/* Adding this and taking it away again rounds to a whole number. */
#define ROUNDER 0x1.8p52

#define TAN_EIGHTH_PI 0.41421356237309503

enum {
    SINE_TERMS = 8,
    SINE_TERMS_FLOAT = 5,
    ARCTANGENT_TERMS = 20,
    ARCTANGENT_TERMS_FLOAT = 9,
};

/* Ratios of successive terms: sin x = x (1 - x²/(2·3) (1 - x²/(4·5) (...))), and cos alike. */
static const double sine_ratios[SINE_TERMS] = {
    1.0 / (2 * 3),   1.0 / (4 * 5),   1.0 / (6 * 7),   1.0 / (8 * 9),
    1.0 / (10 * 11), 1.0 / (12 * 13), 1.0 / (14 * 15), 1.0 / (16 * 17),
};
static const double cosine_ratios[SINE_TERMS] = {
    1.0 / (1 * 2),  1.0 / (3 * 4),   1.0 / (5 * 6),   1.0 / (7 * 8),
    1.0 / (9 * 10), 1.0 / (11 * 12), 1.0 / (13 * 14), 1.0 / (15 * 16),
};

static inline double nested_series(const double *ratios, int terms, double square)
{
    double sum = 1;
#pragma GCC unroll 8
    for (int i = terms - 1; i >= 0; i--)
        sum = 1 - square * ratios[i] * sum;
    return sum;
}

static inline void sine_and_cosine(double angle, int terms, double *sine, double *cosine)
{
    if (!(fabs(angle) <= LARGEST_EXACT_ANGLE)) {
        if (!isfinite(angle)) {
            *sine = *cosine = NAN;
            return;
        }
        angle = fmod(angle, 2 * RTK_PI);
    }

    double quarters = (angle * (2 / RTK_PI) + ROUNDER) - ROUNDER;
    double x = angle - quarters * HALF_PI_HIGH - quarters * HALF_PI_MIDDLE - quarters * HALF_PI_LOW;
    double s = x * nested_series(sine_ratios, terms, x * x);
    double c = nested_series(cosine_ratios, terms, x * x);

    unsigned quadrant = (unsigned)(int)quarters;
    *sine = quadrant & 1 ? c : s;
    *cosine = quadrant & 1 ? -s : c;
    if (quadrant & 2) {
        *sine = -*sine;
        *cosine = -*cosine;
    }
}

/* For a ratio from 0 to 1. */
static inline double arctangent(double ratio, int terms)
{
    bool shifted = ratio > TAN_EIGHTH_PI;
    double x = shifted ? (ratio - 1) / (ratio + 1) : ratio;
    double sum = 0;
#pragma GCC unroll 20
    for (int i = terms - 1; i >= 0; i--)
        sum = 1.0 / (2 * i + 1) - x * x * sum;
    return shifted ? RTK_PI / 4 + x * sum : x * sum;
}

static inline double direction(double y, double x, int terms)
{
    if (isnan(x) || isnan(y))
        return NAN;

    double across = fabs(x);
    double up = fabs(y);
    double angle;
    if (up == across)
        angle = up == 0 ? 0 : RTK_PI / 4;
    else if (up < across)
        angle = arctangent(up / across, terms);
    else
        angle = RTK_PI / 2 - arctangent(across / up, terms);
    return copysign(signbit(x) ? RTK_PI - angle : angle, y);
}

double rtk_sin(double angle)
{
    double sine, cosine;
    sine_and_cosine(angle, SINE_TERMS, &sine, &cosine);
    return sine;
}

double rtk_cos(double angle)
{
    double sine, cosine;
    sine_and_cosine(angle, SINE_TERMS, &sine, &cosine);
    return cosine;
}

double rtk_tan(double angle)
{
    double sine, cosine;
    sine_and_cosine(angle, SINE_TERMS, &sine, &cosine);
    return sine / cosine;
}

double rtk_atan2(double y, double x)
{
    return direction(y, x, ARCTANGENT_TERMS);
}

/* The other leg of a right triangle whose hypotenuse is 1. */
static double other_leg(double x)
{
    return fabs(x) >= 1 ? 0 : sqrt((1 - x) * (1 + x));
}

double rtk_asin(double x)
{
    return rtk_atan2(x, other_leg(x));
}

double rtk_acos(double x)
{
    return rtk_atan2(other_leg(x), x);
}

void rtk_sincosf(float angle, float *sine, float *cosine)
{
    double s, c;
    sine_and_cosine(angle, SINE_TERMS_FLOAT, &s, &c);
    *sine = (float)s;
    *cosine = (float)c;
}

float rtk_sinf(float angle)
{
    float sine, cosine;
    rtk_sincosf(angle, &sine, &cosine);
    return sine;
}

float rtk_cosf(float angle)
{
    float sine, cosine;
    rtk_sincosf(angle, &sine, &cosine);
    return cosine;
}

float rtk_atan2f(float y, float x)
{
    return (float)direction(y, x, ARCTANGENT_TERMS_FLOAT);
}

float rtk_wrap_anglef(float angle)
{
    if (fabsf(angle) <= RTK_PI_F)
        return angle;

    double rest = fmod(angle, 2 * RTK_PI);
    return (float)(fabs(rest) > RTK_PI ? rest - copysign(2 * RTK_PI, rest) : rest);
}
