#include <retick/random.h>

#include "core/declaration.h"
#include "core/key.h"
#include "test.h"

static const char *const names[] = {"a", "b", "c", "d"};

/* A key of any types, with a field of any length before it. */
static void declare(struct schema *schema, rtk_random *random)
{
    struct declaration all = {0};
    struct error error;
    declaration_add_channel(&all, (rtk_channel){.name = "row", .max_rows = 5000});
    declaration_add_field(&all, (rtk_field){.name = "other", .type = RTK_U8},
                          1 + rtk_random_below(random, 30));
    for (uint32_t left = 1 + rtk_random_below(random, MAX_KEYS); left > 0; left--) {
        rtk_field key = {names[left - 1], RTK_I8 + rtk_random_below(random, 8), .role = RTK_KEY};
        declaration_add_field(&all, key, 1);
    }
    ck_assert(schema_build(schema, 60, all.channels, all.count, false, &error));
    declaration_free(&all);
}

/* Few bits of each byte vary, so that keys often tie, wholly or in part. */
static void fill(struct table *table, const struct channel *channel, uint32_t count,
                 rtk_random *random)
{
    static const uint8_t masks[] = {0, 0, 0x01, 0x80, 0x3c, 0xff};
    for (uint32_t row = 0; row < count; row++)
        table_add_zeroed(table, channel);
    for (size_t at = 0; at < channel->row_size; at++) {
        uint8_t mask = masks[rtk_random_below(random, COUNT_OF(masks))];
        for (size_t row = 0; row < count; row++)
            table->data.data[row * channel->row_size + at] = rtk_random_bits(random) & mask;
    }
}

TEST(rows_are_sorted_by_key_and_equal_keys_stay_as_they_came)
{
    static const uint32_t counts[] = {0, 1, 2, 24, 25, 300, 2047, 2048};
    for (uint64_t seed = 0; seed < 200; seed++) {
        rtk_random random = rtk_random_seed(seed, 0);
        struct schema schema;
        struct table table = {0}, sorted = {0};
        struct buffer order = {0};
        declare(&schema, &random);
        const struct channel *channel = schema.channels;
        fill(&table, channel, counts[seed % COUNT_OF(counts)], &random);

        struct rows before = table_rows(&table);
        rows_sort(channel, &before, &sorted, &order);
        struct rows after = table_rows(&sorted);
        const uint32_t *places = (const uint32_t *)order.data;
        struct key_reader keys = key_reader_of(channel);
        bool sound = after.count == before.count && order.size == before.count * sizeof *places;
        bool has_tie = false;
        for (uint32_t row = 0; sound && row < after.count; row++) {
            const uint8_t *at = rows_at(channel, &after, row);
            const uint8_t *previous = rows_at(channel, &after, row ? row - 1 : 0);
            int step = row_order(channel, previous, at);
            has_tie |= row > 0 && step == 0;
            sound = places[row] < before.count &&
                    memcmp(at, rows_at(channel, &before, places[row]), channel->row_size) == 0 &&
                    (row == 0 || step < 0 || (step == 0 && places[row - 1] < places[row])) &&
                    keys_order(keys, previous, at) == step &&
                    keys_order(keys, at, previous) == -step;
        }
        EXPECT(sound && rows_are_ascending(channel, &after) == !has_tie, "seed %d", (int)seed);

        table_free(&table);
        table_free(&sorted);
        buffer_free(&order);
        schema_free(&schema);
    }
}
