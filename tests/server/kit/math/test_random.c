#include <retick/random.h>

#include "test.h"

TEST(bits_are_the_published_splitmix64_sequence)
{
    rtk_random random = {1234567};
    ck_assert_uint_eq(rtk_random_bits(&random), UINT64_C(6457827717110365317));
    ck_assert_uint_eq(rtk_random_bits(&random), UINT64_C(3203168211198807973));
}

TEST(streams_of_one_seed_do_not_trail_each_other)
{
    rtk_random first = rtk_random_seed(0, 0);
    rtk_random second = rtk_random_seed(0, 1);
    uint64_t opening = rtk_random_bits(&second);
    for (int i = 0; i < 1000; i++)
        EXPECT(rtk_random_bits(&first) != opening, "stream 1 is stream 0, %d draws on", i);
}

TEST(bounded_draws_are_even)
{
    rtk_random random = rtk_random_seed(5, 0);
    int counts[6] = {0};
    for (int i = 0; i < 60000; i++)
        counts[rtk_random_below(&random, 6)]++;
    for (int face = 0; face < 6; face++)
        ck_assert_msg(counts[face] > 9500 && counts[face] < 10500, "%d times", counts[face]);
}
