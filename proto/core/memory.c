#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool (*shortage_handler)(size_t size);

void memory_on_shortage(bool (*handler)(size_t size))
{
    shortage_handler = handler;
}

/* Returns only if the allocation is worth trying again. */
static void handle_shortage(size_t size)
{
    if (shortage_handler && shortage_handler(size))
        return;
    fputs("retick: out of memory\n", stderr);
    _Exit(verdict_exit_code(VERDICT_ERROR));
}

void *allocate(size_t count, size_t size)
{
    void *memory;
    while (!(memory = calloc(count ? count : 1, size ? size : 1)))
        handle_shortage(count * size);
    return memory;
}

void *reallocate(void *items, size_t count, size_t size)
{
    void *memory;
    while (!(memory = reallocarray(items, count ? count : 1, size ? size : 1)))
        handle_shortage(count * size);
    return memory;
}

void *make_room(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = reallocate(items, count * 2, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

char *copy_text(const char *text)
{
    return text ? copy_span(text, strlen(text)) : NULL;
}

char *copy_span(const char *text, size_t length)
{
    char *copy;
    while (!(copy = malloc(length + 1)))
        handle_shortage(length + 1);
    copy[length] = '\0';
    return length ? memcpy(copy, text, length) : copy;
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format, va_list list)
{
    for (;;) {
        char *text;
        va_list copy;
        va_copy(copy, list);
        int length = vasprintf(&text, format, copy);
        va_end(copy);
        if (length >= 0)
            return text;
        handle_shortage(strlen(format));
    }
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
