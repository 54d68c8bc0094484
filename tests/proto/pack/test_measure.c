#include <retick/random.h>

#include "pack/pack.h"
#include "pack/unpack.h"
#include "test.h"

static const struct unpack_limits limits = {1 << 20, 1 << 16};

static enum measure measure(const void *data, size_t size)
{
    size_t length;
    return unpack_measure(data, size, limits, &length);
}

TEST(a_claimed_count_is_refused_before_anything_comes)
{
    ck_assert_int_eq(measure("\xdd\xff\xff\xff\xff", 5), MEASURE_TOO_LARGE);
    ck_assert_int_eq(measure("\xdb\x7f\xff\xff\xff", 5), MEASURE_TOO_LARGE);
    ck_assert_int_eq(measure("\xc1", 1), MEASURE_INVALID);
}

TEST(nesting_ends_where_msgpack_c_would_fail)
{
    uint8_t nested[34];
    memset(nested, 0x91, sizeof nested);
    nested[33] = 0;
    ck_assert_int_eq(measure(nested + 1, 33), MEASURE_WHOLE);
    ck_assert_int_eq(measure(nested, 34), MEASURE_TOO_DEEP);
}

TEST(every_beginning_of_a_message_is_incomplete)
{
    struct buffer out = {0};
    struct map map = map_begin(&out);
    map_text(map, "text", "a text that is longer than thirty-one bytes");
    map_real(map_map(map, "inner"), "real", 1.5);
    map_bytes(map, "bytes", "abc", 3);
    map_natural(map, "large", UINT64_MAX);

    for (size_t size = 0; size < out.size; size++)
        EXPECT(measure(out.data, size) == MEASURE_INCOMPLETE, "at %zu", size);
    ck_assert_int_eq(measure(out.data, out.size), MEASURE_WHOLE);
    buffer_free(&out);
}

TEST(what_measures_whole_is_what_msgpack_c_reads)
{
    rtk_random random = rtk_random_seed(1, 0);
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    int whole = 0;
    for (int i = 0; i < 50000; i++) {
        uint8_t bytes[48];
        for (size_t j = 0; j < sizeof bytes; j++)
            bytes[j] = (uint8_t)rtk_random_below(&random, j % 3 ? 4 : 256);

        size_t length;
        msgpack_object object;
        if (unpack_measure(bytes, sizeof bytes, limits, &length) != MEASURE_WHOLE)
            continue;
        EXPECT(unpack_measured(bytes, length, zone, &object), "sample %d", i);
        msgpack_zone_clear(zone);
        whole++;
    }
    ck_assert_int_gt(whole, 10000);
    msgpack_zone_free(zone);
}
