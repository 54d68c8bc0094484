/* Bytes that grow. A zeroed buffer is empty; set its size to 0 to use it again. */
#ifndef CORE_BUFFER_H
#define CORE_BUFFER_H

#include <stdint.h>
#include <string.h>

#include "error.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "rows are stored as they lie in memory");

struct buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
};

/* Makes room for that many more bytes. */
void buffer_reserve(struct buffer *buffer, size_t more);

/* The same, but it takes no spare room above that capacity. */
void buffer_reserve_within(struct buffer *buffer, size_t more, size_t ceiling);

/* Adds bytes for the caller to fill. They stay in place until the buffer next grows. */
static inline uint8_t *buffer_extend(struct buffer *buffer, size_t size)
{
    if (!buffer->data || size > buffer->capacity - buffer->size)
        buffer_reserve(buffer, size);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), data, size);
}

static inline void buffer_add_char(struct buffer *buffer, char character)
{
    *buffer_extend(buffer, 1) = (uint8_t)character;
}

void buffer_add_text(struct buffer *buffer, const char *text);
PRINTF_LIKE(2) void buffer_print(struct buffer *buffer, const char *format, ...);

/* The content with a NUL after it, which does not count towards the size. */
char *buffer_text(struct buffer *buffer);

/* Adds a whole file, or a pipe, unless it is larger than the limit. */
bool buffer_read_file(struct buffer *buffer, const char *path, size_t limit, struct error *error);

void buffer_free(struct buffer *buffer);

#endif
