#include "message.h"

#include <stdio.h>

#include "escape.h"

void print_message(const char *format, ...)
{
    struct buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    print_plain_list(&line, format, arguments);
    va_end(arguments);

    fprintf(stderr, "%s\n", buffer_text(&line));
    buffer_free(&line);
}

void print_error(const char *program, const struct error *error)
{
    struct buffer lines = {0};
    print_message("%s: %s", program, error->message);
    quote_lines(&lines, error->last_lines);
    fputs(buffer_text(&lines), stderr);
    buffer_free(&lines);
}
