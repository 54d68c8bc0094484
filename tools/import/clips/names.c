#include "names.h"

#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "text/escape.h"

enum {
    NAME_SIZE = RTK_MAX_NAME_LENGTH + 1,
    ROOM_FOR_NUMBER = sizeof "_4294967295" - 1,
};

static const char *const sides[][2] = {
    {"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"},
};

/* Keeps whole characters, up to that many bytes. */
static size_t clean(const char *name, size_t most, char *result)
{
    size_t length = 0;
    for (size_t left = strlen(name); left > 0;) {
        uint32_t code = 0;
        size_t size = utf8_character(name, left, &code);
        bool usable = size > 0 && code >= ' ' && code != '|';
        size = size ? size : 1;
        if (length + size > most)
            break;

        memcpy(result + length, usable ? name : "_", size);
        length += size;
        name += size;
        left -= size;
    }
    result[length] = '\0';
    return length;
}

const char *usable_name(const char *name, rtk_names taken, struct pool *pool)
{
    char *result = pool_take(pool, NAME_SIZE, 1);
    name = *name ? name : "unnamed";
    clean(name, RTK_MAX_NAME_LENGTH, result);

    for (unsigned number = 2; rtk_names_find(taken, result) != RTK_ABSENT; number++) {
        size_t length = clean(name, RTK_MAX_NAME_LENGTH - ROOM_FOR_NUMBER, result);
        snprintf(result + length, NAME_SIZE - length, "_%u", number);
    }
    return result;
}

/* The first name that is this one with `from` changed to `to` in one place. */
static uint32_t find_changed(rtk_names names, const char *name, const char *from, const char *to)
{
    for (const char *place = strstr(name, from); place; place = strstr(place + 1, from)) {
        char *changed =
            format_text("%.*s%s%s", (int)(place - name), name, to, place + strlen(from));
        uint32_t found = rtk_names_find(names, changed);
        free(changed);
        if (found != RTK_ABSENT)
            return found;
    }
    return RTK_ABSENT;
}

static uint32_t first_match(rtk_names names, uint32_t index)
{
    for (size_t i = 0; i < 2 * COUNT_OF(sides); i++) {
        const char *const *words = sides[i / 2];
        uint32_t found =
            find_changed(names, rtk_names_at(names, index), words[i % 2], words[1 - i % 2]);
        if (found != RTK_ABSENT)
            return found;
    }
    return index;
}

uint32_t opposite_by_name(rtk_names names, uint32_t index)
{
    uint32_t match = first_match(names, index);
    return first_match(names, match) == index ? match : index;
}
