/* Field paths, as in car[3].position[0]. A path names one place in a schema. */
#ifndef CORE_PATH_H
#define CORE_PATH_H

#include "pattern.h"

#define NO_INDEX UINT32_MAX

/* It borrows from the schema. */
struct path {
    const struct channel *channel;
    bool has_key; /* if not, it is about every row; of which there may be just one */
    struct key key;
    const struct field *field; /* NULL for the whole row */
    uint32_t index;            /* NO_INDEX for the whole field */
};

bool path_resolve(struct path *path, const struct schema *schema, const char *text,
                  struct error *error);

/* Whether it is about at most one row, and in that about one value. */
bool path_is_one_row(const struct path *path);
bool path_is_one_value(const struct path *path);

/* The row that such a path is about, or -1 if this frame does not have it. */
int64_t path_find_row(const struct path *path, const struct rows *rows);

/* Adds the path of a row, or of a field or a value in it. */
void path_print(struct buffer *out, const struct channel *channel, const struct rows *rows,
                uint32_t row, const struct field *field, uint32_t index);

/* Says why a pattern takes nothing of a schema, with the nearest name. */
void pattern_explain(const struct pattern *pattern, const struct schema *schema,
                     struct error *error);

#endif
