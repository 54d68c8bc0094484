#include <float.h>
#include <math.h>
#include <retick/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/float_text.h"
#include "test.h"

static void expect_text(double number, bool single, const char *expected)
{
    struct float_text actual = float_text(number, single);
    ck_assert_str_eq(actual.text, expected);
}

TEST(familiar_numbers_look_familiar)
{
    expect_text(0.72f, true, "0.72");
    expect_text(0.72f, false, "0.7200000286102295");
    expect_text(100, true, "100");
    expect_text(-0.0, true, "-0");
    expect_text(0.00001, false, "0.00001");
    expect_text(1e-7f, true, "1e-07");
    expect_text(1e21, false, "1e+21");
    expect_text(16777216, true, "16777216");
    expect_text(FLT_MAX, true, "3.4028235e+38");
    expect_text(DBL_TRUE_MIN, false, "5e-324");
    expect_text(-DBL_MAX, false, "-1.7976931348623157e+308");
    expect_text(-INFINITY, true, "-inf");
    expect_text(-NAN, false, "nan");
}

static int significant_digits(const char *text)
{
    int count = 0;
    int zeros = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text == '0') {
            zeros += count > 0;
        } else if (*text > '0' && *text <= '9') {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

static double read_back(const char *text, bool single)
{
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static void expect_shortest(double number, bool single)
{
    struct float_text actual = float_text(number, single);
    EXPECT(read_back(actual.text, single) == number, "%a came out as %s", number, actual.text);

    char shorter[320];
    int digits = significant_digits(actual.text);
    snprintf(shorter, sizeof shorter, "%.*g", digits - 1, number);
    EXPECT(digits < 2 || read_back(shorter, single) != number, "%s would do for %s", shorter,
           actual.text);
}

TEST(any_float_reads_back_and_no_digit_is_spare)
{
    rtk_random random = rtk_random_seed(1, 0);
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = rtk_random_bits(&random);
        float single;
        double real;
        memcpy(&single, &bits, sizeof single);
        memcpy(&real, &bits, sizeof real);
        if (isfinite(single))
            expect_shortest(single, true);
        if (isfinite(real))
            expect_shortest(real, false);
        expect_shortest(rtk_random_between(&random, -500, 500), true);
    }
    for (int power = -149; power < 128; power++)
        expect_shortest(ldexp(1, power), true);
}
