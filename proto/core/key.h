/* What identifies a row: the values of its key fields, or else its place. */
#ifndef CORE_KEY_H
#define CORE_KEY_H

#include "rows.h"
#include "types.h"

/* Each part is sign-extended. Those that the channel does not have are 0. */
struct key {
    uint64_t parts[MAX_KEYS];
};

static inline uint32_t channel_key_parts(const struct channel *channel)
{
    return channel->key_count ? channel->key_count : 1;
}

/* An integer or a bool of a packed row, sign-extended. */
static inline uint64_t load_integer(enum rtk_type type, const uint8_t *at)
{
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    switch (type) {
    case RTK_I8:
        return (uint64_t)(int64_t)(int8_t)*at;
    case RTK_I16:
    case RTK_U16:
        memcpy(&two, at, sizeof two);
        return type == RTK_U16 ? two : (uint64_t)(int64_t)(int16_t)two;
    case RTK_I32:
    case RTK_U32:
        memcpy(&four, at, sizeof four);
        return type == RTK_U32 ? four : (uint64_t)(int64_t)(int32_t)four;
    case RTK_I64:
    case RTK_U64:
        memcpy(&eight, at, sizeof eight);
        return eight;
    default:
        return *at;
    }
}

/* Negative if the row a comes before the row b, and 0 if their keys are the same. */
static inline int row_order(const struct channel *channel, const uint8_t *a, const uint8_t *b)
{
    for (uint32_t i = 0; i < channel->key_count; i++) {
        const struct field *field = &channel->fields[channel->keys[i]];
        uint64_t left = load_integer(field->type, a + field->offset);
        uint64_t right = load_integer(field->type, b + field->offset);
        if (left != right)
            return (field->type == RTK_U64 ? left < right : (int64_t)left < (int64_t)right) ? -1
                                                                                            : 1;
    }
    return 0;
}

/* For a loop over many rows: finds the first part of a key within eight bytes of its row. */
struct key_reader {
    const struct channel *channel;
    uint32_t offset;
    uint64_t mask; /* 0 if rows are shorter than that */
    uint64_t sign;
    bool has_more; /* parts */
};

struct key_reader key_reader_of(const struct channel *channel);

/* A number that is ordered as the first part is. */
static inline uint64_t key_rank(struct key_reader reader, const uint8_t *row)
{
    uint64_t bytes;
    memcpy(&bytes, row + reader.offset, sizeof bytes);
    return (bytes & reader.mask) ^ reader.sign;
}

/* As row_order(). */
static inline int keys_order(struct key_reader reader, const uint8_t *a, const uint8_t *b)
{
    if (!reader.mask)
        return row_order(reader.channel, a, b);

    uint64_t left = key_rank(reader, a);
    uint64_t right = key_rank(reader, b);
    if (reader.has_more && left == right)
        return row_order(reader.channel, a, b);
    return (left > right) - (left < right);
}

struct key row_key(const struct channel *channel, const struct rows *rows, uint32_t row);
void row_set_key(const struct channel *channel, uint8_t *row, const struct key *key);

/* The first row with that key, or -1. */
int64_t rows_find(const struct channel *channel, const struct rows *rows, const struct key *key);

/* Of a sorted channel: the rows from `first` up to `end`, whose keys begin with those parts. */
struct row_range {
    uint32_t first;
    uint32_t end;
};

struct row_range rows_find_all(const struct channel *channel, const struct rows *rows,
                               const struct key *key, uint32_t parts);

/* Of a channel with a key: whether each is greater than the one before. */
bool rows_are_ascending(const struct channel *channel, const struct rows *rows);

/* Fills `sorted` with the rows in key order, equal keys as they came. `order` gets a uint32_t for
 * each: its place in `rows`. */
void rows_sort(const struct channel *channel, const struct rows *rows, struct table *sorted,
               struct buffer *order);

#endif
