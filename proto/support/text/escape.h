/* Users' text stays text wherever it is written. Each of these adds it to a buffer, made safe for
 * one kind of place. Bytes that are not UTF-8 become U+FFFD, or \xNN for a terminal. */
#ifndef TEXT_ESCAPE_H
#define TEXT_ESCAPE_H

#include <stdarg.h>

#include "core/buffer.h"
#include "parse/decode.h"

/* Changes nothing else. */
void escape_utf8(struct buffer *out, const char *text, size_t size);

/* Control characters are shown, not obeyed. */
void escape_terminal(struct buffer *out, const char *text, size_t size);

/* In quotes. `<` is escaped too, so that the JSON can stand inside a script element. */
void escape_json(struct buffer *out, const char *text, size_t size);

/* For an element or a quoted attribute, in XML and HTML. */
void escape_xml(struct buffer *out, const char *text, size_t size);

/* One cell. What a spreadsheet would take for a formula gets an apostrophe before it. */
void escape_csv(struct buffer *out, const char *text, size_t size);

/* One word of a POSIX shell's command, in quotes if it needs them. Its bytes stay as they are. */
void escape_shell(struct buffer *out, const char *text);

/* Each line, through escape_terminal, indented behind a bar. Takes NULL. */
void quote_lines(struct buffer *out, const char *text);

/* Like buffer_print, through escape_terminal. Line breaks are escaped too. */
PRINTF_LIKE(2) void print_plain(struct buffer *out, const char *format, ...);
void print_plain_list(struct buffer *out, const char *format, va_list arguments);

#endif
