#include "animation/linker.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ELLIPSIS ", ..."

const char *rtk_names_at(rtk_names names, uint32_t index)
{
    return *(const char *const *)((const char *)names.items + index * names.item_size);
}

uint32_t rtk_names_find(rtk_names names, const char *name)
{
    for (uint32_t i = 0; i < names.count; i++) {
        if (strcmp(rtk_names_at(names, i), name) == 0)
            return i;
    }
    return RTK_ABSENT;
}

/* Appends to a text, as far as there is room. */
__attribute__((format(printf, 3, 4))) static void append(char *text, size_t capacity,
                                                         const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, capacity - length, format, arguments);
    va_end(arguments);
}

size_t rtk_linker_enter(rtk_linker *linker, const char *member)
{
    size_t mark = strlen(linker->path);
    append(linker->path, sizeof linker->path, "%s%s", mark && *member ? "." : "", member);
    return mark;
}

size_t rtk_linker_enter_item(rtk_linker *linker, const char *member, size_t index)
{
    size_t mark = rtk_linker_enter(linker, member);
    append(linker->path, sizeof linker->path, "[%zu]", index);
    return mark;
}

bool rtk_linker_leave(rtk_linker *linker, size_t mark)
{
    linker->path[mark] = '\0';
    return true;
}

/* The line of the innermost recorded part that holds the path, or 0. */
static uint32_t line_of(const rtk_animation_source *source, const char *path)
{
    uint32_t line = 0;
    size_t longest = 0;
    for (uint32_t i = 0; i < source->place_count; i++) {
        const rtk_place *place = &source->places[i];
        size_t length = strlen(place->path);
        if (length > longest && strncmp(path, place->path, length) == 0 &&
            (path[length] == '\0' || path[length] == '.' || path[length] == '[')) {
            longest = length;
            line = place->line;
        }
    }
    return line;
}

bool rtk_linker_refuse(rtk_linker *linker, const char *format, ...)
{
    char cause[sizeof linker->refusal->reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char *reason = linker->refusal->reason;
    reason[0] = '\0';
    uint32_t line = line_of(linker->source, linker->path);
    if (line && linker->source->graph_file)
        append(reason, sizeof cause, "%s:%" PRIu32 ": ", linker->source->graph_file, line);
    append(reason, sizeof cause, "%s%s%s", linker->path, *linker->path ? ": " : "", cause);

    for (char *letter = reason; *letter; letter++) {
        if ((unsigned char)*letter < ' ')
            *letter = '?';
    }
    return false;
}

void rtk_linker_offer(rtk_linker *linker, const char *name, bool first)
{
    char *reason = linker->refusal->reason;
    size_t capacity = sizeof linker->refusal->reason;
    const char *before = first ? "; there is " : ", ";
    if (strstr(reason, ELLIPSIS))
        return;
    if (strlen(reason) + strlen(before) + strlen(name) + strlen(ELLIPSIS) < capacity)
        append(reason, capacity, "%s%s", before, name);
    else
        append(reason, capacity, ELLIPSIS);
}

bool rtk_linker_find(rtk_linker *linker, rtk_names names, const char *what, const char *name,
                     uint32_t *index)
{
    *index = rtk_names_find(names, name);
    if (*index != RTK_ABSENT)
        return true;

    rtk_linker_refuse(linker, "unknown %s \"%s\"", what, name);
    for (uint32_t i = 0; i < names.count; i++)
        rtk_linker_offer(linker, rtk_names_at(names, i), i == 0);
    return false;
}

bool rtk_linker_count(rtk_linker *linker, const char *plural, size_t count, size_t least,
                      size_t most)
{
    if (count >= least && count <= most)
        return true;
    if (least == most)
        return rtk_linker_refuse(linker, "the number of %s is %zu, but must be %zu", plural, count,
                                 most);
    return rtk_linker_refuse(linker, "the number of %s is %zu, but must be from %zu to %zu", plural,
                             count, least, most);
}

bool rtk_linker_range(rtk_linker *linker, const char *what, float number, float least, float most)
{
    if (number >= least && number <= most)
        return true;
    return rtk_linker_refuse(linker, "%s is %.7g, but must be between %.7g and %.7g", what, number,
                             least, most);
}

void *rtk_linker_take(rtk_linker *linker, size_t count, size_t size)
{
    void *memory = rtk_arena_take(linker->arena, count, size);
    if (!memory)
        rtk_refuse(linker->refusal, "out of memory");
    return memory;
}
