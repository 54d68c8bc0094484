/* A field's optional properties. This one table is what copies, compares, writes and reads them, so
 * a new one takes a member in rtk_field, one in struct field, and a line in field_properties.c.
 * Each is absent while it is NULL or 0, and a reader skips those that it does not know. */
#ifndef CORE_FIELD_PROPERTIES_H
#define CORE_FIELD_PROPERTIES_H

#include "schema.h"

struct field_property {
    const char *key;
    bool is_text;   /* or else a double */
    bool is_advice; /* it says nothing of the values, so fields that differ in it are equal */
    size_t declared_offset, offset;
};

/* It ends with a NULL key. */
extern const struct field_property field_properties[];

/* Where a property lies in a struct field, and in an rtk_field. */
#define PROPERTY(type, field, property) (*(type *)((char *)(field) + (property)->offset))
#define DECLARED_PROPERTY(type, field, property) \
    (*(type *)((char *)(field) + (property)->declared_offset))

/* Both borrow the texts. */
void field_properties_adopt(struct field *field, const rtk_field *declared);
void field_properties_declare(rtk_field *declared, const struct field *field);

/* Replaces borrowed texts with copies; and frees those. */
void field_properties_keep(struct field *field);
void field_properties_free(struct field *field);

bool field_properties_equal(const struct field *a, const struct field *b);

#endif
