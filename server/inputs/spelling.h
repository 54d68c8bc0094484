/* Finds channels and fields by their names as people spell them: exactly, or else in another case
 * and without underscores. NULL if there is none. */
#ifndef INPUTS_SPELLING_H
#define INPUTS_SPELLING_H

#include "core/schema.h"

const struct channel *channel_like(const struct schema *schema, const char *name);
const struct field *field_like(const struct channel *channel, const char *name);

#endif
