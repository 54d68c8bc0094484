/* Reads a field's value as a user writes it, in a script or on the command line. */
#ifndef SESSION_PARSE_VALUE_H
#define SESSION_PARSE_VALUE_H

#include "core/value.h"
#include "parse/number.h"

/* Takes a label in any case, a number, nan or inf, a bool, a text, or hex for bytes. It does not
 * check the field's range. The value borrows from the text, the field or the buffer. The notation
 * may be NULL. */
bool parse_value(struct value *value, const struct field *field, const char *text,
                 rtk_notation *notation, struct buffer *bytes, struct error *error);

#endif
