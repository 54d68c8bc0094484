/* Field tables for a game's own structs, made from its debug information. */
#ifndef INSPECT_FIELDS_H
#define INSPECT_FIELDS_H

#include "debuginfo/debuginfo.h"
#include "text/json_writer.h"

/* Members that are declared with this typedef are in fixed point. */
struct typedef_scale {
    char *type;
    double step;
};

struct field_role {
    char *field;
    uint32_t role;
};

struct field_keys {
    char *field;
    const char *keys;
};

/* What the types do not tell. Zeroed has nothing. */
struct field_hints {
    struct typedef_scale *scales;
    size_t scale_count;
    struct field_role *roles;
    size_t role_count;
    struct field_keys *keys;
    size_t keys_count;
};

/* They take "fixed_t=1/65536" or "cents=0.01", "id=key", and "jump=Space". The last is borrowed. */
bool field_hints_add_scale(struct field_hints *hints, const char *text, struct error *error);
bool field_hints_add_role(struct field_hints *hints, const char *text, struct error *error);
bool field_hints_add_keys(struct field_hints *hints, const char *text, struct error *error);
void field_hints_free(struct field_hints *hints);

/* A field, or a member that is left out. */
struct table_line {
    char *member;       /* as C reaches it: "wheels[0].speed" */
    const char *reason; /* why it is left out, or NULL */
    char *name;
    uint32_t type;
    uint64_t offset, size;
    char *labels;     /* or NULL */
    double scale;     /* or 0 */
    uint32_t role;    /* or 0 */
    const char *keys; /* borrowed from the hints, or NULL */
};

struct field_table {
    char *row;  /* "struct player" */
    char *name; /* "player_fields" */
    uint64_t row_size;
    struct table_line *lines;
    size_t line_count;
    size_t field_count;
    bool has_namesake; /* another source file has a struct of its own by that name */
};

/* The type is named as in the source, with or without "struct". Free the table in any case. */
bool field_table_make(struct field_table *table, struct debuginfo *info, const char *type,
                      const struct field_hints *hints, struct error *error);
void field_table_free(struct field_table *table);

/* As C, which is also C++. */
void field_table_print(struct buffer *out, const struct field_table *table);
void field_table_write(struct json_writer *json, const struct field_table *table);

#endif
