#include "key.h"

struct key row_key(const struct channel *channel, const struct rows *rows, uint32_t row)
{
    struct key key = {{row}};
    for (uint32_t i = 0; i < channel->key_count; i++) {
        const struct field *field = &channel->fields[channel->keys[i]];
        key.parts[i] = load_integer(field->type, rows_at(channel, rows, row) + field->offset);
    }
    return key;
}

void row_set_key(const struct channel *channel, uint8_t *row, const struct key *key)
{
    for (uint32_t i = 0; i < channel->key_count; i++) {
        const struct field *field = &channel->fields[channel->keys[i]];
        memcpy(row + field->offset, &key->parts[i], field->width);
    }
}

static int key_order(const struct channel *channel, const struct key *a, const struct key *b,
                     uint32_t parts)
{
    for (uint32_t i = 0; i < parts; i++) {
        uint64_t sign = channel->fields[channel->keys[i]].type == RTK_U64 ? 0 : UINT64_C(1) << 63;
        if (a->parts[i] != b->parts[i])
            return (a->parts[i] ^ sign) < (b->parts[i] ^ sign) ? -1 : 1;
    }
    return 0;
}

static int order_at(const struct channel *channel, const struct rows *rows, uint32_t row,
                    const struct key *key, uint32_t parts)
{
    struct key found = row_key(channel, rows, row);
    return key_order(channel, &found, key, parts);
}

struct row_range rows_find_all(const struct channel *channel, const struct rows *rows,
                               const struct key *key, uint32_t parts)
{
    uint32_t first = 0;
    for (uint32_t high = rows->count; first < high;) {
        uint32_t row = first + (high - first) / 2;
        if (order_at(channel, rows, row, key, parts) < 0)
            first = row + 1;
        else
            high = row;
    }

    uint32_t end = first;
    while (end < rows->count && order_at(channel, rows, end, key, parts) == 0)
        end++;
    return (struct row_range){first, end};
}

int64_t rows_find(const struct channel *channel, const struct rows *rows, const struct key *key)
{
    if (channel->key_count == 0)
        return key->parts[0] < rows->count ? (int64_t)key->parts[0] : -1;

    if (channel_is_sorted(channel)) {
        struct row_range found = rows_find_all(channel, rows, key, channel->key_count);
        return found.first < found.end ? (int64_t)found.first : -1;
    }
    for (uint32_t row = 0; row < rows->count; row++) {
        if (order_at(channel, rows, row, key, channel->key_count) == 0)
            return row;
    }
    return -1;
}

struct key_reader key_reader_of(const struct channel *channel)
{
    struct key_reader reader = {.channel = channel};
    if (channel->key_count == 0 || channel->row_size < sizeof(uint64_t))
        return reader;

    const struct field *first = &channel->fields[channel->keys[0]];
    uint32_t last_offset = channel->row_size - sizeof(uint64_t);
    reader.offset = first->offset < last_offset ? first->offset : last_offset;
    reader.mask = UINT64_MAX >> (64 - 8 * first->width) << 8 * (first->offset - reader.offset);
    reader.sign = type_is_signed(first->type) ? reader.mask & ~(reader.mask >> 1) : 0;
    reader.has_more = channel->key_count > 1;
    return reader;
}

/* The commonest key by far: one small unsigned integer, or a signed one that is not negative. */
static inline bool plain_keys_ascend(const uint8_t *at, size_t row_size, uint32_t count,
                                     size_t width)
{
    int64_t previous = -1;
#pragma GCC unroll 4
    for (; count > 0; count--, at += row_size) {
        int64_t key = 0;
        memcpy(&key, at, width);
        if (key <= previous)
            return false;
        previous = key;
    }
    return previous >> (8 * width - 1) == 0;
}

bool rows_are_ascending(const struct channel *channel, const struct rows *rows)
{
    if (rows->count < 2)
        return true;

    /* If the first part alone ascends, the others do not matter. */
    const struct field *first = &channel->fields[channel->keys[0]];
    const uint8_t *keys = rows->data + first->offset;
    if ((first->width == 1 && plain_keys_ascend(keys, channel->row_size, rows->count, 1)) ||
        (first->width == 2 && plain_keys_ascend(keys, channel->row_size, rows->count, 2)) ||
        (first->width == 4 && plain_keys_ascend(keys, channel->row_size, rows->count, 4)))
        return true;

    struct key_reader reader = key_reader_of(channel);
    for (uint32_t row = 1; row < rows->count; row++) {
        const uint8_t *at = rows_at(channel, rows, row);
        if (keys_order(reader, at - channel->row_size, at) >= 0)
            return false;
    }
    return true;
}
