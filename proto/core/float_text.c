#include "float_text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Between these powers of ten, a number is written without an exponent. */
enum {
    LOWEST_PLAIN = -5,
    HIGHEST_PLAIN = 15,
};

/* digits × 10^exponent */
struct decimal {
    uint64_t digits;
    int exponent;
};

/* Most floats need no printf: a double holds these powers of ten exactly, and has bits to spare. */
static bool shortest_by_arithmetic(float number, struct decimal *decimal)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number >= 1e6f)
        return false;

    for (int places = 0; places < (int)(sizeof powers / sizeof *powers); places++) {
        uint64_t digits = (uint64_t)(number * powers[places] + 0.5);
        if ((float)((double)digits / powers[places]) == number) {
            *decimal = (struct decimal){digits, -places};
            return true;
        }
    }
    return false;
}

static struct decimal rounded(double number, int precision)
{
    char text[48];
    snprintf(text, sizeof text, "%.*e", precision - 1, number);

    struct decimal decimal = {0};
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (*at >= '0' && *at <= '9')
            decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
    }
    decimal.exponent = (int)strtol(at + 1, NULL, 10) - (precision - 1);
    return decimal;
}

static bool reads_back(struct decimal decimal, double number, bool single)
{
    /* It has no decimal point, so the locale cannot matter. */
    char text[48];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return (single ? strtof(text, NULL) : strtod(text, NULL)) == number;
}

static struct decimal shortest_by_trial(double number, bool single)
{
    /* A normal number that needs fewer digits comes out of the first trial with zeros after. */
    int first = single ? FLT_DIG : DBL_DIG;
    if (number < (single ? FLT_MIN : DBL_MIN))
        first = 1;

    for (int precision = first; precision < DBL_DECIMAL_DIG; precision++) {
        struct decimal decimal = rounded(number, precision);
        if (reads_back(decimal, number, single))
            return decimal;

        /* Above a power of two the gap is wider, so the neighbor there may do instead. */
        decimal.digits++;
        if (reads_back(decimal, number, single))
            return decimal;
    }
    return rounded(number, DBL_DECIMAL_DIG);
}

/* out is zeroed. */
static void write_decimal(char *out, struct decimal decimal)
{
    for (; decimal.digits && decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;

    char digits[24];
    int count = 0;
    do {
        digits[count++] = (char)('0' + decimal.digits % 10);
        decimal.digits /= 10;
    } while (decimal.digits);

    int highest = decimal.exponent + count - 1;
    int shift = highest < LOWEST_PLAIN || highest > HIGHEST_PLAIN ? highest : 0;
    int lowest = decimal.exponent - shift;
    highest -= shift;

    for (int power = highest > 0 ? highest : 0; power >= 0 || power >= lowest; power--) {
        if (power == -1)
            *out++ = '.';
        *out++ = power > highest || power < lowest ? '0' : digits[power - lowest];
    }
    if (shift)
        snprintf(out, sizeof "e+308", "e%+03d", shift % 1000);
}

struct float_text float_text(double number, bool single)
{
    if (isnan(number))
        return (struct float_text){"nan"};
    if (isinf(number))
        return number > 0 ? (struct float_text){"inf"} : (struct float_text){"-inf"};

    struct float_text result = {{0}};
    char *out = result.text;
    if (signbit(number))
        *out++ = '-';

    struct decimal decimal = {0};
    number = fabs(number);
    if (number != 0 && !(single && shortest_by_arithmetic((float)number, &decimal)))
        decimal = shortest_by_trial(number, single);
    write_decimal(out, decimal);
    return result;
}
