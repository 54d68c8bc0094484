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

static int key_order(const struct channel *channel, const struct key *a, const struct key *b)
{
    for (uint32_t i = 0; i < channel->key_count; i++) {
        uint64_t sign = channel->fields[channel->keys[i]].type == RTK_U64 ? 0 : UINT64_C(1) << 63;
        if (a->parts[i] != b->parts[i])
            return (a->parts[i] ^ sign) < (b->parts[i] ^ sign) ? -1 : 1;
    }
    return 0;
}

int64_t rows_find(const struct channel *channel, const struct rows *rows, const struct key *key)
{
    if (channel->key_count == 0)
        return key->parts[0] < rows->count ? (int64_t)key->parts[0] : -1;

    uint32_t low = 0;
    uint32_t high = rows->count;
    while (low < high) {
        uint32_t row = channel_is_sorted(channel) ? low + (high - low) / 2 : low;
        struct key found = row_key(channel, rows, row);
        int order = key_order(channel, &found, key);
        if (order == 0)
            return row;
        if (order > 0 && channel_is_sorted(channel))
            high = row;
        else
            low = row + 1;
    }
    return -1;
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

    for (uint32_t row = 1; row < rows->count; row++) {
        const uint8_t *at = rows_at(channel, rows, row);
        if (row_order(channel, at - channel->row_size, at) >= 0)
            return false;
    }
    return true;
}

struct sorting {
    const struct channel *channel;
    const struct rows *rows;
};

static int by_key(const void *left, const void *right, void *context)
{
    const struct sorting *sorting = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = row_order(sorting->channel, rows_at(sorting->channel, sorting->rows, a),
                          rows_at(sorting->channel, sorting->rows, b));
    return order ? order : (a > b) - (a < b);
}

void rows_sort(const struct channel *channel, const struct rows *rows, struct table *sorted,
               struct buffer *order)
{
    order->size = 0;
    uint32_t *places = (uint32_t *)buffer_extend(order, rows->count * sizeof(uint32_t));
    for (uint32_t row = 0; row < rows->count; row++)
        places[row] = row;
    qsort_r(places, rows->count, sizeof *places, by_key, &(struct sorting){channel, rows});

    table_clear(sorted);
    for (uint32_t row = 0; row < rows->count; row++)
        table_add_copy(sorted, channel, rows, places[row]);
}
