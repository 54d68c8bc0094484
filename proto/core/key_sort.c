/* rows_sort(): a radix sort, 32 bits of the key at a time, from the lowest on. Its time does not
 * depend on the order in which rows come, and bits that all keys share cost nothing. */
#include "key.h"

#include "vectors.h"

enum {
    FEW_ROWS = 24,    /* are sorted by insertion */
    MANY_ROWS = 2048, /* repay a table of counts for wide digits */
    NARROW_DIGIT = 8,
    WIDE_DIGIT = 11,
    WORD_BITS = 32,
};

/* A row's place, and the part of its key that is being sorted by. */
struct item {
    uint32_t word;
    uint32_t place;
};

struct sorting {
    const struct channel *channel;
    const struct rows *rows;
    struct item *items;
    struct item *spare;
};

static void sort_by_insertion(struct sorting *sorting)
{
    const struct channel *channel = sorting->channel;
    const struct rows *rows = sorting->rows;
    for (uint32_t row = 0; row < rows->count; row++) {
        struct item *at = sorting->items + row;
        for (; at > sorting->items && row_order(channel, rows_at(channel, rows, at[-1].place),
                                                rows_at(channel, rows, row)) > 0;
             at--)
            *at = at[-1];
        at->place = row;
    }
}

/* Returns the bits in which the words differ. */
SPECIALIZED uint32_t load_words(struct sorting *sorting, uint32_t offset, size_t width,
                                uint32_t sign)
{
    const uint8_t *data = sorting->rows->data + offset;
    size_t row_size = sorting->channel->row_size;
    uint32_t in_any = 0;
    uint32_t in_all = UINT32_MAX;
    for (struct item *item = sorting->items, *end = item + sorting->rows->count; item < end;
         item++) {
        uint32_t word = 0;
        memcpy(&word, data + item->place * row_size, width);
        item->word = word ^ sign;
        in_any |= word;
        in_all &= word;
    }
    return in_any ^ in_all;
}

static void sort_by_digit(struct sorting *sorting, int shift, int bits)
{
    const struct item *items = sorting->items;
    const struct item *end = items + sorting->rows->count;
    struct item *sorted = sorting->spare;
    uint32_t mask = (UINT32_C(1) << bits) - 1;
    uint32_t starts[1 << WIDE_DIGIT];
    memset(starts, 0, sizeof *starts << bits);
#pragma GCC unroll 4
    for (const struct item *item = items; item < end; item++)
        starts[item->word >> shift & mask]++;

    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
        uint32_t count = starts[digit];
        starts[digit] = total;
        total += count;
    }

#pragma GCC unroll 4
    for (const struct item *item = items; item < end; item++)
        sorted[starts[item->word >> shift & mask]++] = *item;
    sorting->spare = sorting->items;
    sorting->items = sorted;
}

static void sort_by_word(struct sorting *sorting, uint32_t offset, uint32_t width, bool is_signed)
{
    uint32_t sign = (uint32_t)is_signed << (8 * width - 1);
    uint32_t varying = width == 1   ? load_words(sorting, offset, 1, sign)
                       : width == 2 ? load_words(sorting, offset, 2, sign)
                                    : load_words(sorting, offset, 4, sign);

    int widest = sorting->rows->count >= MANY_ROWS ? WIDE_DIGIT : NARROW_DIGIT;
    while (varying) {
        int shift = __builtin_ctz(varying);
        int left = WORD_BITS - __builtin_clz(varying) - shift;
        int passes = (left + widest - 1) / widest;
        int bits = (left + passes - 1) / passes;
        sort_by_digit(sorting, shift, bits);
        varying &= ~(((UINT32_C(1) << bits) - 1) << shift);
    }
}

static void sort_by_radix(struct sorting *sorting)
{
    for (uint32_t row = 0; row < sorting->rows->count; row++)
        sorting->items[row].place = row;

    for (uint32_t part = sorting->channel->key_count; part-- > 0;) {
        const struct field *field = &sorting->channel->fields[sorting->channel->keys[part]];
        uint32_t top_width = field->width < sizeof(uint32_t) ? field->width : sizeof(uint32_t);
        if (field->width > top_width)
            sort_by_word(sorting, field->offset, sizeof(uint32_t), false);
        sort_by_word(sorting, field->offset + field->width - top_width, top_width,
                     type_is_signed(field->type));
    }
}

SPECIALIZED void gather_by(uint8_t *to, const struct rows *rows, const uint32_t *places,
                           size_t size, size_t move)
{
    const uint8_t *data = rows->data;
    for (const uint32_t *end = places + rows->count; places < end; places++, to += size)
        copy_ends(to, data + *places * size, size, move);
}

static void gather(uint8_t *to, const struct rows *rows, const uint32_t *places, size_t size)
{
    if (size >= 4 && size <= 8)
        gather_by(to, rows, places, size, 4);
    else if (size > 8 && size <= 16)
        gather_by(to, rows, places, size, 8);
    else if (size > 16 && size <= 32)
        gather_by(to, rows, places, size, 16);
    else
        for (uint32_t row = 0; row < rows->count; row++)
            memcpy(to + row * size, rows->data + places[row] * size, size);
}

void rows_sort(const struct channel *channel, const struct rows *rows, struct table *sorted,
               struct buffer *order)
{
    size_t count = rows->count;
    order->size = 0;
    struct item *room = (struct item *)buffer_extend(order, 2 * count * sizeof *room);
    struct sorting sorting = {channel, rows, room, room + count};
    if (count <= FEW_ROWS)
        sort_by_insertion(&sorting);
    else
        sort_by_radix(&sorting);

    /* Each place is written over items that have been read. */
    uint32_t *places = (uint32_t *)order->data;
    for (size_t row = 0; row < count; row++)
        places[row] = sorting.items[row].place;
    order->size = count * sizeof *places;

    table_clear(sorted);
    if (channel->has_bytes) {
        for (size_t row = 0; row < count; row++)
            table_add_copy(sorted, channel, rows, places[row]);
    } else {
        gather(buffer_extend(&sorted->data, rows_size(channel, rows)), rows, places,
               channel->row_size);
        sorted->count = rows->count;
    }
}
