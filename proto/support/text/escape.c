#include "escape.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define REPLACEMENT "\xef\xbf\xbd"

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

/* Writes a character its own way and returns true, or leaves it to be copied. */
typedef bool rewriter(struct buffer *out, uint32_t code);

static void escape(struct buffer *out, const char *text, size_t size, rewriter *rewrite,
                   bool show_bad_bytes)
{
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = utf8_character(text + at, size - at, &code);
        if (length == 0 && show_bad_bytes)
            buffer_print(out, "\\x%02x", (uint8_t)text[at]);
        else if (length == 0)
            buffer_add_text(out, REPLACEMENT);
        else if (!rewrite || !rewrite(out, code))
            buffer_add(out, text + at, length);
        at += length ? length : 1;
    }
}

void escape_utf8(struct buffer *out, const char *text, size_t size)
{
    size_t ascii = 0;
    while (ascii < size && (uint8_t)text[ascii] <= INT8_MAX)
        ascii++;
    buffer_add(out, text, ascii);
    if (ascii < size)
        escape(out, text + ascii, size - ascii, NULL, false);
}

static bool for_terminal(struct buffer *out, uint32_t code)
{
    if (is_control(code))
        buffer_print(out, "\\x%02x", code);
    return is_control(code);
}

void escape_terminal(struct buffer *out, const char *text, size_t size)
{
    escape(out, text, size, for_terminal, true);
}

void quote_lines(struct buffer *out, const char *text)
{
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        buffer_add_text(out, "    | ");
        escape_terminal(out, text, length);
        buffer_add_char(out, '\n');
        text += length + (text[length] == '\n');
    }
}

static bool for_json(struct buffer *out, uint32_t code)
{
    if (code == '"' || code == '\\')
        buffer_print(out, "\\%c", (char)code);
    else if (code == '\n')
        buffer_add_text(out, "\\n");
    else if (is_control(code) || code == '<' || code == 0x2028 || code == 0x2029)
        buffer_print(out, "\\u%04x", code);
    else
        return false;
    return true;
}

void escape_json(struct buffer *out, const char *text, size_t size)
{
    buffer_add_char(out, '"');
    escape(out, text, size, for_json, false);
    buffer_add_char(out, '"');
}

static bool for_xml(struct buffer *out, uint32_t code)
{
    if (code > 0 && code < 0x80 && strchr("<>&\"'\t\n\r", (int)code))
        buffer_print(out, "&#%u;", code);
    else if (code == 0xfffe || code == 0xffff)
        buffer_add_text(out, REPLACEMENT);
    else
        return for_terminal(out, code); /* XML has no way at all to hold these */
    return true;
}

void escape_xml(struct buffer *out, const char *text, size_t size)
{
    escape(out, text, size, for_xml, false);
}

static bool for_csv(struct buffer *out, uint32_t code)
{
    if (code == '"') {
        buffer_add_text(out, "\"\"");
        return true;
    }
    return code != '\n' && code != '\r' && code != '\t' && for_terminal(out, code);
}

void escape_csv(struct buffer *out, const char *text, size_t size)
{
    bool formula = size > 0 && text[0] && strchr("=+-@\t\r", text[0]);
    bool quoted = formula || (size > 0 && (text[0] == ' ' || text[size - 1] == ' '));
    for (size_t i = 0; i < size && !quoted; i++)
        quoted = text[i] && strchr(",;\"\t\n\r", text[i]);

    if (quoted)
        buffer_add_text(out, formula ? "\"'" : "\"");
    escape(out, text, size, for_csv, false);
    if (quoted)
        buffer_add_char(out, '"');
}

void escape_shell(struct buffer *out, const char *text)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
                                "_-+=.,/:@%";
    if (*text && !text[strspn(text, plain)]) {
        buffer_add_text(out, text);
        return;
    }

    buffer_add_char(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add_text(out, "'\\''");
        else
            buffer_add_char(out, *text);
    }
    buffer_add_char(out, '\'');
}

__attribute__((format(printf, 2, 0))) void print_plain_list(struct buffer *out, const char *format,
                                                            va_list arguments)
{
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length >= 0) {
        escape_terminal(out, text, (size_t)length);
        free(text);
    }
}

void print_plain(struct buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_plain_list(out, format, arguments);
    va_end(arguments);
}
