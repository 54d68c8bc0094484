#include "bytes/writer.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(rtk_byte_writer *writer, size_t size)
{
    if (size <= writer->capacity - writer->size)
        return true;
    if (size > SIZE_MAX / 2 - writer->size)
        return false;

    size_t capacity = 2 * (writer->size + size);
    uint8_t *data = realloc(writer->data, capacity);
    if (!data)
        return false;

    writer->data = data;
    writer->capacity = capacity;
    return true;
}

void rtk_append_bytes(rtk_byte_writer *writer, const void *bytes, size_t size)
{
    if (writer->failed || size == 0)
        return;
    if (!make_room(writer, size)) {
        writer->failed = true;
        return;
    }
    memcpy(writer->data + writer->size, bytes, size);
    writer->size += size;
}

void rtk_append_u8(rtk_byte_writer *writer, uint8_t value)
{
    rtk_append_bytes(writer, &value, 1);
}

void rtk_append_u32(rtk_byte_writer *writer, uint32_t value)
{
    uint8_t bytes[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                        (uint8_t)(value >> 24)};
    rtk_append_bytes(writer, bytes, sizeof bytes);
}

void rtk_append_u64(rtk_byte_writer *writer, uint64_t value)
{
    rtk_append_u32(writer, (uint32_t)value);
    rtk_append_u32(writer, (uint32_t)(value >> 32));
}

void rtk_append_f32(rtk_byte_writer *writer, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    rtk_append_u32(writer, bits);
}

void rtk_append_vec3(rtk_byte_writer *writer, rtk_vec3 value)
{
    rtk_append_f32(writer, value.x);
    rtk_append_f32(writer, value.y);
    rtk_append_f32(writer, value.z);
}

void rtk_append_text(rtk_byte_writer *writer, const char *text)
{
    size_t length = strlen(text);
    rtk_append_u32(writer, (uint32_t)length);
    rtk_append_bytes(writer, text, length);
}
