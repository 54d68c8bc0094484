#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void *must_have(void *memory)
{
    if (!memory) {
        fputs("retick: out of memory\n", stderr);
        _Exit(verdict_exit_code(VERDICT_ERROR));
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *items, size_t count, size_t size)
{
    return must_have(reallocarray(items, count ? count : 1, size ? size : 1));
}

void *make_room(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = reallocate(items, count * 2, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

char *copy_text(const char *text)
{
    return text ? must_have(strdup(text)) : NULL;
}

char *copy_span(const char *text, size_t length)
{
    char *copy = allocate(length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format, va_list list)
{
    char *text;
    return must_have(vasprintf(&text, format, list) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void texts_add(struct texts *texts, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    *APPEND(texts->items, texts->count) = text;
}

void texts_free(struct texts *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free(texts->items);
    *texts = (struct texts){0};
}
