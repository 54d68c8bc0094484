#include <retick/random.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "parse/number.h"
#include "test.h"

TEST(numbers_are_read_as_spreadsheets_write_them)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1.5", 1.5},
        {"1,5", 1.5},
        {"+.5", 0.5},
        {"5.", 5},
        {"\u22122e-3", -2e-3},
        {"1,5E+02", 150},
        {" 7\u00A0", 7},
        {"1,234", 1.234},
        {"1.234,5", 1234.5},
        {"1,234.5", 1234.5},
        {"1\u202F234,5", 1234.5},
        {"1'234", 1234},
        {"1,234,567", 1234567},
        {"0,125", 0.125},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        rtk_notation notation = {.comma_expected = true};
        double value;
        EXPECT(!rtk_parse_double(cases[i].text, &notation, &value), "%s", cases[i].text);
        EXPECT(value == cases[i].value, "%s", cases[i].text);
    }
}

TEST(other_text_is_not_a_number)
{
    static const char *const cases[] = {"",    "-",   ".",     "nan",   "inf",     "0x10", "1e",
                                        "1 2", "1 m", "1.2.3", "1,2.3", "1.234 5", "--1",  "1e999"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        rtk_notation notation = {.comma_expected = true};
        double value;
        EXPECT(rtk_parse_double(cases[i], &notation, &value), "%s", cases[i]);
    }
    double value;
    ck_assert_ptr_nonnull(rtk_parse_double("1,5", NULL, &value));
}

TEST(what_may_be_thousands_is_refused_unless_the_file_settles_it)
{
    double value;
    rtk_notation notation = {0};
    ck_assert_ptr_nonnull(rtk_parse_double("1,234", &notation, &value));
    ck_assert_ptr_null(rtk_parse_double("0,5", &notation, &value));
    ck_assert_ptr_null(rtk_parse_double("1,234", &notation, &value));
    ck_assert_ptr_nonnull(rtk_parse_double("0.5", &notation, &value));

    int64_t whole;
    notation = (rtk_notation){.comma_expected = true};
    ck_assert_ptr_nonnull(rtk_parse_int64("1.000", &notation, &whole));
}

TEST(printed_doubles_read_back_to_the_same_bits)
{
    rtk_random random = rtk_random_seed(1, 0);
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = rtk_random_bits(&random);
        double value, read;
        memcpy(&value, &bits, sizeof(value));
        char text[32];
        snprintf(text, sizeof(text), "%.17g", value);
        EXPECT(!isfinite(value) || (!rtk_parse_double(text, NULL, &read) && read == value), "%s",
               text);
    }
}

TEST(a_float_is_rounded_once)
{
    float value;
    ck_assert_ptr_null(rtk_parse_float("1.00000005960464477539062500001", NULL, &value));
    ck_assert(value == 0x1.000002p0f);
}

TEST(whole_numbers_are_exact_to_their_limits)
{
    int64_t value;
    uint64_t large;
    ck_assert(!rtk_parse_int64("-9223372036854775808", NULL, &value) && value == INT64_MIN);
    ck_assert(!rtk_parse_int64("1.2E+03", NULL, &value) && value == 1200);
    ck_assert(!rtk_parse_int64("12.00", NULL, &value) && value == 12);
    ck_assert(!rtk_parse_uint64("18446744073709551615", NULL, &large) && large == UINT64_MAX);
    ck_assert_str_eq(rtk_parse_int64("9223372036854775808", NULL, &value), "is out of range");
    ck_assert_str_eq(rtk_parse_uint64("18446744073709551616", NULL, &large), "is out of range");
    ck_assert_str_eq(rtk_parse_uint64("-1", NULL, &large), "is out of range");
    ck_assert_str_eq(rtk_parse_int64("1.5", NULL, &value), "is not a whole number");
}
