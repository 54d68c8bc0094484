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
