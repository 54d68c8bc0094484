#include "field_properties.h"

#include <string.h>

#define NAMED(member, is_text, is_advice)                                                        \
    {                                                                                            \
#member, is_text, is_advice, offsetof(rtk_field, member), offsetof(struct field, member) \
    }
#define TEXT(member) NAMED(member, true, false)
#define REAL(member) NAMED(member, false, false)
#define ADVICE(member) NAMED(member, true, true)

const struct field_property field_properties[] = {
    TEXT(unit), REAL(scale), ADVICE(keys), ADVICE(weights), {0},
};

void field_properties_adopt(struct field *field, const rtk_field *declared)
{
    for (const struct field_property *property = field_properties; property->key; property++) {
        if (property->is_text) {
            char *text = DECLARED_PROPERTY(char *, declared, property);
            PROPERTY(char *, field, property) = text && text[0] ? text : NULL;
        } else {
            PROPERTY(double, field, property) = DECLARED_PROPERTY(double, declared, property);
        }
    }
}

void field_properties_declare(rtk_field *declared, const struct field *field)
{
    for (const struct field_property *property = field_properties; property->key; property++) {
        if (property->is_text)
            DECLARED_PROPERTY(char *, declared, property) = PROPERTY(char *, field, property);
        else
            DECLARED_PROPERTY(double, declared, property) = PROPERTY(double, field, property);
    }
}

void field_properties_keep(struct field *field)
{
    for (const struct field_property *property = field_properties; property->key; property++) {
        if (property->is_text)
            PROPERTY(char *, field, property) = copy_text(PROPERTY(char *, field, property));
    }
}

void field_properties_free(struct field *field)
{
    for (const struct field_property *property = field_properties; property->key; property++) {
        if (property->is_text)
            free(PROPERTY(char *, field, property));
    }
}

bool field_properties_equal(const struct field *a, const struct field *b)
{
    bool same = true;
    for (const struct field_property *property = field_properties; property->key; property++) {
        if (property->is_advice)
            continue;
        if (property->is_text)
            same &= same_text(PROPERTY(char *, a, property), PROPERTY(char *, b, property));
        else
            same &= PROPERTY(double, a, property) == PROPERTY(double, b, property);
    }
    return same;
}
