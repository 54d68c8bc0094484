#include <stdlib.h>

#include "bytes/envelope.h"
#include "test.h"

static const rtk_file_kind kind = {"RTKSONG\n", 3, "song", "sing"};

static rtk_byte_writer sample(void)
{
    rtk_byte_writer writer = {0};
    rtk_envelope_begin(&writer, &kind);
    rtk_append_u32(&writer, 0x01020304);
    rtk_append_text(&writer, "ollie");
    rtk_append_vec3(&writer, (rtk_vec3){1, 2, -3});
    rtk_envelope_seal(&writer);
    return writer;
}

TEST(values_come_back_and_are_little_endian)
{
    rtk_byte_writer file = sample();
    rtk_byte_reader content;
    rtk_refusal refusal;
    char text[6];

    ck_assert(rtk_envelope_open(&kind, file.data, file.size, &content, &refusal));
    ck_assert_mem_eq(content.next, "\4\3\2\1", 4);
    ck_assert_uint_eq(rtk_take_u32(&content), 0x01020304);
    rtk_take_text(&content, text, sizeof text);
    ck_assert_str_eq(text, "ollie");
    rtk_vec3 v = rtk_take_vec3(&content);
    ck_assert(v.x == 1 && v.y == 2 && v.z == -3);
    ck_assert(content.left == 0 && !content.overrun);
    ck_assert(rtk_take_u8(&content) == 0 && content.overrun);
    free(file.data);
}

TEST(every_cut_and_every_flipped_bit_is_refused)
{
    rtk_byte_writer file = sample();
    rtk_byte_reader content;
    rtk_refusal refusal;
    for (size_t size = 1; size < file.size; size++) {
        EXPECT(!rtk_envelope_open(&kind, file.data, size, &content, &refusal), "size %zu", size);
        EXPECT(strstr(refusal.reason, "cut off"), "%s", refusal.reason);
    }
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.data[bit / 8] ^= 1 << bit % 8;
        EXPECT(!rtk_envelope_open(&kind, file.data, file.size, &content, &refusal), "bit %zu", bit);
        file.data[bit / 8] ^= 1 << bit % 8;
    }
    free(file.data);
}

TEST(another_version_is_refused_with_both_numbers)
{
    rtk_byte_writer file = sample();
    rtk_file_kind older = kind;
    older.version = 2;
    rtk_byte_reader content;
    rtk_refusal refusal;

    ck_assert(!rtk_envelope_open(&older, file.data, file.size, &content, &refusal));
    ck_assert_ptr_nonnull(strstr(refusal.reason, "version 3, but this build reads 2"));
    free(file.data);
}

TEST(a_count_or_a_text_that_does_not_fit_is_an_overrun)
{
    const uint8_t bytes[] = {2, 0, 0, 0, 'a', 'b', 'c', 'd'};
    const rtk_byte_reader start = {.next = bytes, .left = sizeof bytes};
    char text[2];

    rtk_byte_reader reader = start;
    ck_assert(rtk_take_count(&reader, 2) == 2 && !reader.overrun);
    reader = start;
    ck_assert(rtk_take_count(&reader, 3) == 0 && reader.overrun);
    reader = start;
    rtk_take_text(&reader, text, sizeof text);
    ck_assert(text[0] == '\0' && reader.overrun);
}
