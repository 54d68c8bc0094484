/* Reads little-endian values from memory that cannot be trusted.
 *
 * A read past the end gives zero and sets `overrun`, which stays set: read a whole record, then
 * check once. */
#ifndef KIT_BYTES_READER_H
#define KIT_BYTES_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "math/vector.h"

/* (rtk_byte_reader){.next = data, .left = size}. The data stays the caller's. */
typedef struct rtk_byte_reader {
    const uint8_t *next;
    size_t left;
    bool overrun;
} rtk_byte_reader;

/* The next `size` bytes in place, or NULL if there are fewer. */
static inline const uint8_t *rtk_take_bytes(rtk_byte_reader *reader, size_t size)
{
    if (size > reader->left) {
        reader->left = 0;
        reader->overrun = true;
        return NULL;
    }
    const uint8_t *bytes = reader->next;
    reader->next += size;
    reader->left -= size;
    return bytes;
}

static inline uint8_t rtk_take_u8(rtk_byte_reader *reader)
{
    const uint8_t *bytes = rtk_take_bytes(reader, 1);
    return bytes ? bytes[0] : 0;
}

static inline uint32_t rtk_take_u32(rtk_byte_reader *reader)
{
    const uint8_t *bytes = rtk_take_bytes(reader, 4);
    if (!bytes)
        return 0;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t rtk_take_u64(rtk_byte_reader *reader)
{
    uint64_t low = rtk_take_u32(reader);
    uint64_t high = rtk_take_u32(reader);
    return low | high << 32;
}

/* May be NaN or infinite. */
static inline float rtk_take_f32(rtk_byte_reader *reader)
{
    uint32_t bits = rtk_take_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

rtk_vec3 rtk_take_vec3(rtk_byte_reader *reader);

/* The count of the items that follow, each of at least `item_size` bytes. A count that the rest of
 * the data cannot hold is an overrun, so the result is safe to allocate from. */
uint32_t rtk_take_count(rtk_byte_reader *reader, size_t item_size);

/* Copies a text and ends it with a NUL. One that does not fit, or holds a NUL, is an overrun. */
void rtk_take_text(rtk_byte_reader *reader, char *text, size_t capacity);

#endif
