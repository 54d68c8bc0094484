#include "test.h"
#include "text/escape.h"

typedef void escaper(struct buffer *out, const char *text, size_t size);

#define EXPECT_ESCAPED(escape, literal, expected) \
    expect_escaped(escape, literal, sizeof(literal) - 1, expected)

static void expect_escaped(escaper *escape, const char *text, size_t size, const char *expected)
{
    struct buffer out = {0};
    escape(&out, text, size);
    ck_assert_str_eq(buffer_text(&out), expected);
    buffer_free(&out);
}

TEST(a_terminal_is_shown_control_characters_and_never_obeys_them)
{
    EXPECT_ESCAPED(escape_terminal, "a\x1b[2J\0\n\xc2\x9b\xff é",
                   "a\\x1b[2J\\x00\\x0a\\x9b\\xff é");
}

TEST(json_cannot_close_a_script_element)
{
    EXPECT_ESCAPED(escape_json, "</script>\"\\\0\xff",
                   "\"\\u003c/script>\\\"\\\\\\u0000\xef\xbf\xbd\"");
}

TEST(xml_gets_no_markup_and_no_forbidden_character)
{
    EXPECT_ESCAPED(escape_xml, "<&\"]]>\x1b\0", "&#60;&#38;&#34;]]&#62;\\x1b\\x00");
}

TEST(a_spreadsheet_gets_no_formula)
{
    EXPECT_ESCAPED(escape_csv, "=1+1", "\"'=1+1\"");
    EXPECT_ESCAPED(escape_csv, "a,\"b\"", "\"a,\"\"b\"\"\"");
    EXPECT_ESCAPED(escape_csv, "plain", "plain");
}

TEST(overlong_forms_and_surrogates_are_not_utf8)
{
    uint32_t code;
    ck_assert_uint_eq(utf8_character("\xc0\x80", 2, &code), 0);
    ck_assert_uint_eq(utf8_character("\xed\xa0\x80", 3, &code), 0);
    ck_assert_uint_eq(utf8_character("\xf4\x90\x80\x80", 4, &code), 0);
    ck_assert_uint_eq(utf8_character("\xe2\x82", 2, &code), 0);
    ck_assert_uint_eq(utf8_character("\xf0\x9f\x9b\xb9", 4, &code), 4);
    ck_assert_uint_eq(code, 0x1f6f9);
}
