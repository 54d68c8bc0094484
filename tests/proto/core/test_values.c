#include <math.h>

#include "core/value.h"
#include "test.h"

static struct value integer(int64_t number)
{
    return (struct value){.kind = VALUE_SIGNED, .integer = number};
}

static struct value real(double number)
{
    return (struct value){.kind = VALUE_F64, .real = number};
}

static bool holds(enum rtk_type type, uint32_t width, struct value value)
{
    uint8_t row[8];
    return value_put(NULL, row, &(struct field){.type = type, .count = 1, .width = width}, 0,
                     value);
}

TEST(an_integer_fits_up_to_the_ends_of_its_type)
{
    ck_assert(holds(RTK_I8, 1, integer(-128)) && holds(RTK_I8, 1, integer(127)));
    ck_assert(!holds(RTK_I8, 1, integer(-129)) && !holds(RTK_I8, 1, integer(128)));
    ck_assert(holds(RTK_U8, 1, integer(255)) && !holds(RTK_U8, 1, integer(256)));
    ck_assert(!holds(RTK_U64, 8, integer(-1)) && holds(RTK_I64, 8, integer(INT64_MIN)));
    ck_assert(holds(RTK_U64, 8, (struct value){.kind = VALUE_UNSIGNED, .natural = UINT64_MAX}));
    ck_assert(!holds(RTK_I64, 8, (struct value){.kind = VALUE_UNSIGNED, .natural = 1ULL << 63}));
    ck_assert(!holds(RTK_BOOL, 1, integer(2)));
}

TEST(a_conversion_that_rounds_is_not_exact)
{
    ck_assert(holds(RTK_F32, 4, real(0.5)) && !holds(RTK_F32, 4, real(0.1)));
    ck_assert(holds(RTK_F32, 4, real(NAN)) && !holds(RTK_I32, 4, real(NAN)));
    ck_assert(holds(RTK_I32, 4, real(3)) && !holds(RTK_I32, 4, real(3.5)));
    ck_assert(!holds(RTK_I32, 4, real(-0.0)));
    ck_assert(!holds(RTK_F64, 8, integer((1LL << 53) + 1)));
}

static bool equal(struct value a, struct value b)
{
    return value_equal(&a, &b);
}

TEST(values_are_equal_by_bits_across_types)
{
    ck_assert(equal(integer(3), real(3)));
    ck_assert(equal(real(NAN), real(-NAN)));
    ck_assert(!equal(real(0), real(-0.0)));
    ck_assert(!equal(real(NAN), real(0)));
    ck_assert(!equal(integer(-1), (struct value){.kind = VALUE_UNSIGNED, .natural = UINT64_MAX}));
    ck_assert(!equal(value_of_text("1"), integer(1)));
}

TEST(labels_outrank_numbers)
{
    struct value air = {.kind = VALUE_UNSIGNED, .natural = 1, .label = "air"};
    ck_assert(equal(air, (struct value){.kind = VALUE_UNSIGNED, .natural = 2, .label = "air"}));
    ck_assert(!equal(air, (struct value){.kind = VALUE_UNSIGNED, .natural = 1, .label = "bail"}));
}

TEST(the_end_of_a_range_is_legal_once_rounded_to_a_float)
{
    struct field field = {.name = (char *)"lean", .type = RTK_F32, .min = -0.1, .max = 0.1};
    struct error error;
    ck_assert(value_admit(&field, &(struct value){.kind = VALUE_F64, .real = 0.1}, &error));
    ck_assert(!value_admit(&field, &(struct value){.kind = VALUE_F64, .real = 0.11}, &error));
    ck_assert_str_eq(error.message, "lean is 0.11, but must be between -0.1 and 0.1");
    ck_assert(!value_admit(&field, &(struct value){.kind = VALUE_F64, .real = NAN}, &error));
}
