#include "buffer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

#include "memory.h"

enum {
    FIRST_CAPACITY = 64,
    READ_SIZE = 64 * 1024,
};

void buffer_reserve(struct buffer *buffer, size_t more)
{
    buffer_reserve_within(buffer, more, SIZE_MAX);
}

void buffer_reserve_within(struct buffer *buffer, size_t more, size_t ceiling)
{
    if (buffer->data && more <= buffer->capacity - buffer->size)
        return;

    size_t capacity = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
    if (capacity > ceiling)
        capacity = ceiling;
    if (capacity < buffer->size + more)
        capacity = buffer->size + more;
    buffer->data = reallocate(buffer->data, capacity, 1);
    buffer->capacity = capacity;
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_print(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = FIRST_CAPACITY;;) {
        buffer_reserve(buffer, room);
        room = buffer->capacity - buffer->size;

        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf((char *)buffer->data + buffer->size, room, format, arguments);
        va_end(arguments);

        if (length < 0)
            return;
        if ((size_t)length < room) {
            buffer->size += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

char *buffer_text(struct buffer *buffer)
{
    buffer_add_char(buffer, '\0');
    buffer->size--;
    return (char *)buffer->data;
}

static bool read_stream(struct buffer *buffer, FILE *file, size_t limit, struct error *error)
{
    struct stat status;
    size_t stated = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
    size_t total = 0;
    if (stated <= limit)
        buffer_reserve(buffer, stated + READ_SIZE);

    while (stated <= limit && total <= limit) {
        buffer_reserve(buffer, READ_SIZE);
        size_t size = fread(buffer->data + buffer->size, 1, READ_SIZE, file);
        buffer->size += size;
        total += size;
        if (ferror(file))
            return fail(error, "%s", strerror(errno));
        if (size == 0)
            return true;
    }
    return fail(error, "is larger than the limit of %zu MiB", limit >> 20);
}

bool buffer_read_file(struct buffer *buffer, const char *path, size_t limit, struct error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(error, "%s: %s", path, strerror(errno));

    bool done = read_stream(buffer, file, limit, error);
    fclose(file);
    return done || fail_in(error, "%s", path);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
