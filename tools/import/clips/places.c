#include "places.h"

#include <jansson.h>
#include <string.h>

#include "animation/linker.h"

struct walk {
    const char *next;
    const char *end;
    uint32_t line;
    rtk_linker at; /* only for its path, which it spells as a refusal will */
    rtk_place *places;
    size_t count;
    struct pool *pool;
};

/* In valid JSON, commas and colons say no more than spaces do. */
static void skip_separators(struct walk *walk)
{
    for (; *walk->next && strchr(" \t\r\n,:", *walk->next); walk->next++)
        walk->line += *walk->next == '\n';
}

/* A string, a number or a word. */
static json_t *read_scalar(struct walk *walk)
{
    json_error_t read;
    json_t *value =
        json_loadb(walk->next, (size_t)(walk->end - walk->next),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &read);
    walk->next = value ? walk->next + read.position : walk->end;
    return value;
}

static void note_place(struct walk *walk, uint32_t line)
{
    const char *path = pool_adopt(walk->pool, copy_text(walk->at.path));
    *APPEND(walk->places, walk->count) = (rtk_place){path, line};
}

static size_t enter_member(struct walk *walk)
{
    json_t *key = read_scalar(walk);
    size_t mark = rtk_linker_enter(&walk->at, json_is_string(key) ? json_string_value(key) : "");
    json_decref(key);
    return mark;
}

static void walk_value(struct walk *walk, uint32_t outer_line)
{
    skip_separators(walk);
    char opening = *walk->next;
    if (opening != '{' && opening != '[') {
        json_decref(read_scalar(walk));
        return;
    }

    walk->next++;
    skip_separators(walk);
    for (size_t index = 0; !strchr("]}", *walk->next); index++) {
        uint32_t line = walk->line;
        size_t mark =
            opening == '{' ? enter_member(walk) : rtk_linker_enter_item(&walk->at, "", index);
        if (line != outer_line)
            note_place(walk, line);
        walk_value(walk, line);
        rtk_linker_leave(&walk->at, mark);
        skip_separators(walk);
    }
    if (*walk->next)
        walk->next++;
}

void find_places(const char *text, struct pool *pool, rtk_animation_source *set)
{
    struct walk walk = {.next = text, .end = text + strlen(text), .line = 1, .pool = pool};
    walk_value(&walk, 0);

    set->places = pool_adopt(pool, walk.places);
    set->place_count = (uint32_t)walk.count;
}
