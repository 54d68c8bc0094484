#include "bytes/reader.h"

rtk_vec3 rtk_take_vec3(rtk_byte_reader *reader)
{
    rtk_vec3 v;
    v.x = rtk_take_f32(reader);
    v.y = rtk_take_f32(reader);
    v.z = rtk_take_f32(reader);
    return v;
}

static void give_up(rtk_byte_reader *reader)
{
    reader->left = 0;
    reader->overrun = true;
}

uint32_t rtk_take_count(rtk_byte_reader *reader, size_t item_size)
{
    uint32_t count = rtk_take_u32(reader);
    if (count <= reader->left / item_size)
        return count;

    give_up(reader);
    return 0;
}

void rtk_take_text(rtk_byte_reader *reader, char *text, size_t capacity)
{
    uint32_t length = rtk_take_count(reader, 1);
    const uint8_t *bytes = rtk_take_bytes(reader, length);
    text[0] = '\0';
    if (!bytes || length >= capacity || memchr(bytes, 0, length)) {
        give_up(reader);
        return;
    }
    memcpy(text, bytes, length);
    text[length] = '\0';
}
