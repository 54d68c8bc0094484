/* Writes little-endian values to a buffer that grows. reader.h reads them back.
 *
 * When memory runs out, `failed` is set and stays set: write everything, then check once. */
#ifndef KIT_BYTES_WRITER_H
#define KIT_BYTES_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "math/vector.h"

/* Starts zeroed. The caller frees `data`, whether or not it failed. */
typedef struct rtk_byte_writer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} rtk_byte_writer;

void rtk_append_bytes(rtk_byte_writer *writer, const void *bytes, size_t size);
void rtk_append_u8(rtk_byte_writer *writer, uint8_t value);
void rtk_append_u32(rtk_byte_writer *writer, uint32_t value);
void rtk_append_u64(rtk_byte_writer *writer, uint64_t value);
void rtk_append_f32(rtk_byte_writer *writer, float value);
void rtk_append_vec3(rtk_byte_writer *writer, rtk_vec3 value);

/* Its length as a u32, then its bytes without the NUL. */
void rtk_append_text(rtk_byte_writer *writer, const char *text);

#endif
