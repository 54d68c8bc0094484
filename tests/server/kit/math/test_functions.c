#include <retick/math.h>
#include <retick/random.h>

#include <math.h>

#include "test.h"

#define SAMPLES 50000

static void expect_close(const char *name, double x, double actual, double expected, double bound)
{
    EXPECT(fabs(actual - expected) <= bound * fabs(expected), "%s(%.17g) is %.17g, not %.17g", name,
           x, actual, expected);
}

TEST(trigonometry_agrees_with_libm)
{
    rtk_random random = rtk_random_seed(1, 0);
    for (int i = 0; i < SAMPLES; i++) {
        double x = (rtk_random_unit(&random) - 0.5) * (i % 2 ? 14 : 2e6);
        double y = (rtk_random_unit(&random) - 0.5) * 2;
        expect_close("sin", x, rtk_sin(x), sin(x), 1e-15);
        expect_close("cos", x, rtk_cos(x), cos(x), 1e-15);
        expect_close("tan", x, rtk_tan(x), tan(x), 2e-15);
        expect_close("atan2", x, rtk_atan2(y, x), atan2(y, x), 1e-15);
        expect_close("asin", y, rtk_asin(y), asin(y), 1e-15);
        expect_close("acos", y, rtk_acos(y), acos(y), 1e-15);
    }
}

TEST(float_trigonometry_is_within_one_place)
{
    rtk_random random = rtk_random_seed(2, 0);
    for (int i = 0; i < SAMPLES; i++) {
        float x = rtk_random_between(&random, -20, 20);
        float y = rtk_random_between(&random, -20, 20);
        expect_close("sinf", x, rtk_sinf(x), sin((double)x), 0x1p-23);
        expect_close("cosf", x, rtk_cosf(x), cos((double)x), 0x1p-23);
        expect_close("atan2f", x, rtk_atan2f(y, x), atan2((double)y, (double)x), 0x1p-23);
    }
}

TEST(exponentials_agree_with_libm)
{
    rtk_random random = rtk_random_seed(3, 0);
    for (int i = 0; i < SAMPLES; i++) {
        double x = (rtk_random_unit(&random) - 0.5) * (i % 2 ? 4 : 1400);
        expect_close("exp", x, rtk_exp(x), exp(x), 1e-15);
        expect_close("log", exp(x), rtk_log(exp(x)), log(exp(x)), 1e-15);
        expect_close("pow", x, rtk_pow(1.7, x), pow(1.7, x), 2e-13);
    }
}

TEST(special_values_follow_the_c_standard)
{
    ck_assert(isnan(rtk_sin(INFINITY)));
    ck_assert(fabs(rtk_sin(1e300)) <= 1);
    ck_assert_double_eq(rtk_atan2(0, -1), RTK_PI);
    ck_assert_double_eq(rtk_atan2(-0.0, -0.0), -RTK_PI);
    ck_assert_double_eq(rtk_atan2(INFINITY, INFINITY), RTK_PI / 4);
    ck_assert_double_eq(rtk_exp(-INFINITY), 0);
    ck_assert_double_eq(rtk_log(0), -INFINITY);
    ck_assert(isnan(rtk_pow(-2, 0.5)));
    ck_assert_double_eq_tol(rtk_pow(-2, 3), -8, 1e-14);
    ck_assert_double_eq(rtk_pow(0, 2), 0);
}

TEST(inverse_functions_forgive_a_value_just_outside)
{
    ck_assert_double_eq(rtk_acos(1.0000001), 0);
    ck_assert_double_eq(rtk_asin(-1.0000001), -RTK_PI / 2);
}

TEST(wrapping_keeps_the_direction)
{
    ck_assert_float_eq(rtk_wrap_anglef(3), 3);
    ck_assert_float_eq_tol(rtk_wrap_anglef(4), -2.2831853f, 1e-6f);
    ck_assert_float_eq_tol(rtk_wrap_anglef(-13), -0.4336294f, 1e-6f);
}

TEST(conversion_to_int_saturates)
{
    ck_assert_int_eq(rtk_to_int(-2.9), -2);
    ck_assert_int_eq(rtk_to_int(1e10), INT32_MAX);
    ck_assert_int_eq(rtk_to_int(-INFINITY), INT32_MIN);
    ck_assert_int_eq(rtk_to_int(NAN), 0);
}
