/* Takes JSON values apart, and refuses those of the wrong shape by their place in the file.
 * Whatever returns false has written the refusal. */
#ifndef IMPORT_CLIPS_READING_H
#define IMPORT_CLIPS_READING_H

#include <jansson.h>

#include "animation/linker.h"
#include "motion_library.h"

struct reading {
    rtk_linker at;
    struct pool *pool;
    struct motion_library *library;
    rtk_animation_source *set;
    rtk_attribute attributes[RTK_MAX_ATTRIBUTES];
    size_t room;         /* for poses of a joint */
    uint32_t dimensions; /* of the space that is being read */
};

/* Reads a value into what `result` points to. */
typedef bool value_reader(struct reading *reading, json_t *value, void *result);

value_reader read_text;   /* into a const char *, which lives in the pool */
value_reader read_number; /* into a float */
value_reader read_truth;  /* into a bool */

/* A member of an object. A list is an array; a table is an object whose keys name its items, which
 * begin with their name and have it before they are read. */
struct member {
    const char *key;
    value_reader *read; /* the value, or each item */
    void *result;       /* of a list or a table: where the pointer to its items goes */
    bool required;
    enum {
        ONE,
        LIST,
        TABLE
    } shape;
    size_t item_size;
    uint32_t *count;
};

#define LIST_OF(items, item_count) \
    &(items), .shape = LIST, .item_size = sizeof *(items), .count = &(item_count)
#define TABLE_OF(items, item_count) \
    &(items), .shape = TABLE, .item_size = sizeof *(items), .count = &(item_count)

/* Reads the members in the order given. One that is absent is left alone; one that is not given
 * here is refused, since it is most likely mistyped. */
bool read_object(struct reading *reading, json_t *object, const struct member *members,
                 size_t count);

/* Reads a value as the member says, whatever its key. */
bool read_value(struct reading *reading, json_t *value, const struct member *member);

bool expect_type(struct reading *reading, const json_t *value, json_type type);

#endif
