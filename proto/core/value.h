/* One value, apart from the row that it came from or goes into. */
#ifndef CORE_VALUE_H
#define CORE_VALUE_H

#include "rows.h"

enum value_kind {
    VALUE_NONE,
    VALUE_BOOL,
    VALUE_SIGNED,
    VALUE_UNSIGNED,
    VALUE_F32,
    VALUE_F64,
    VALUE_TEXT,
    VALUE_BYTES,
};

/* It borrows its text, bytes and label, unless it was made by value_copy(). */
struct value {
    enum value_kind kind;
    union {
        uint64_t natural; /* VALUE_BOOL, VALUE_UNSIGNED */
        int64_t integer;  /* VALUE_SIGNED */
        double real;      /* VALUE_F32, VALUE_F64 */
        struct {
            const char *data; /* no NUL follows, and it may not be UTF-8 */
            size_t size;
        };
    };
    const char *label; /* the name of an integer, or NULL */

    /* A fixed-point number is a VALUE_F64 in its unit. Since that may be rounded, it also has what
     * is stored, to be compared and copied by. */
    struct {
        double scale; /* or 0 */
        uint64_t bits;
        bool is_signed;
    } fixed;
};

struct value value_of_text(const char *text);

/* The value at `index` in a field of a row. */
struct value value_get(const struct channel *channel, const struct rows *rows, uint32_t row,
                       const struct field *field, uint32_t index);

/* A field that gains or loses a scale still stores the same integers. This gives a whole number
 * that was stored in another field the meaning that it has in this one. Others stay as they are. */
struct value value_as_stored_in(const struct field *field, struct value value);

/* One part of a row's key, or its place where the channel has no key. */
struct value value_of_key(const struct channel *channel, const struct rows *rows, uint32_t row,
                          uint32_t part);

/* Writes a value into one of the table's rows, in the field's type and by label where both have
 * labels. False if the field cannot hold just that value: it then gets the nearest float, or 0. */
bool value_put(struct table *table, uint8_t *row, const struct field *field, uint32_t index,
               struct value value);

/* For what a user gives: turns a label into its number and a double into a float as needed, takes
 * a number in the field's unit to its nearest step, and
 * refuses what the field does not take. `value` can then be put. */
bool value_admit(const struct field *field, struct value *value, struct error *error);

/* The same for what a game gives, which need only fit the field's type and not its range. */
bool value_fit(const struct field *field, struct value *value, struct error *error);

/* By label if both have one, and otherwise by bits: 1 is 1.0, NaN is NaN, and -0 is not 0. */
bool value_equal(const struct value *a, const struct value *b);

bool value_is_number(const struct value *value);

/* Exact for every integer and float. */
long double value_number(const struct value *value);

/* Adds it as users read it: a label, a shortest float, hex for bytes, a text as it is. */
void value_print(struct buffer *out, const struct value *value);

struct value value_copy(const struct value *value);
void value_free(struct value *copy);

#endif
