#include <stdlib.h>
#include <string.h>

#include "parse/decode.h"
#include "test.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void decodes(const char *bytes, size_t size, const char *expected)
{
    const char *problem;
    size_t length;
    char *text = rtk_text_decode(bytes, size, &length, &problem);
    ck_assert_pstr_eq(text, expected);
    ck_assert_uint_eq(length, strlen(expected));
    free(text);
}

static void refuses(const char *bytes, size_t size, const char *word)
{
    const char *problem;
    ck_assert_ptr_null(rtk_text_decode(bytes, size, NULL, &problem));
    ck_assert_ptr_nonnull(strstr(problem, word));
}

TEST(every_encoding_gives_the_same_text)
{
    decodes(BYTES("xy\xE2\x82\xAC"), "xy€");
    decodes(BYTES("\xEF\xBB\xBFxy\xE2\x82\xAC"), "xy€");
    decodes(BYTES("xy\x80"), "xy€");
    decodes(BYTES("\xFF\xFEx\0y\0\xAC\x20"), "xy€");
    decodes(BYTES("\xFE\xFF\0x\0y\x20\xAC"), "xy€");
    decodes(BYTES("x\0y\0\xAC\x20"), "xy€");
    decodes(BYTES("\0x\0y\x20\xAC"), "xy€");
    decodes(BYTES("\xFF\xFE\0\0x\0\0\0y\0\0\0\xAC\x20\0\0"), "xy€");
    decodes(BYTES("\0\0\0x\0\0\0y\0\0\x20\xAC"), "xy€");
    decodes(NULL, 0, "");
}

TEST(surrogates_pair_up_or_are_replaced)
{
    decodes(BYTES("\xFF\xFE\x3C\xD8\xC1\xDF"), "\U0001F3C1");
    decodes(BYTES("\xFF\xFE\x3C\xD8x\0"), "\uFFFDx");
}

TEST(an_overlong_sequence_is_not_utf8)
{
    decodes(BYTES("\xC0\xAF"), "À¯");
}

TEST(a_file_that_is_not_text_is_named)
{
    refuses(BYTES("PK\x03\x04\x14\0"), ".xlsx");
    refuses(BYTES("\177ELF\x02\x01\x01\0\0\0"), "binary");
    refuses(BYTES("\xFF\xFEx\0y"), "cut off");
}
