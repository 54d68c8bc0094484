/* What a user sets on an input channel, and how it goes over what the pilot proposed.
 *
 * A row of an override channel has the input's fields; then for each of them FIELD$set, which says
 * which values count; then $place, for an input without a key; then $kind. */
#ifndef CORE_OVERRIDE_H
#define CORE_OVERRIDE_H

#include "key.h"

enum override_kind {
    OVERRIDE_EDIT,  /* changes the row with its key, or makes one */
    OVERRIDE_ROW,   /* these rows, in their order, replace all that were proposed */
    OVERRIDE_EMPTY, /* no rows replace them */
};

#define OVERRIDE_KIND_LABELS "edit|row|empty"

/* Where a row of an override keeps the flags of one of its input's fields, given by its place. */
uint32_t override_flags_offset(const struct channel *override, uint32_t field);

enum override_kind override_row_kind(const struct channel *override, const uint8_t *row);
struct key override_row_key(const struct channel *override, const struct rows *rows, uint32_t row);

/* Adds a row in which nothing is set but the key, if that is not NULL. */
uint8_t *override_add_row(struct table *table, const struct channel *override,
                          enum override_kind kind, const struct key *key);

/* Fills `result` with the rows that the game gets. A value that is not set comes from the proposed
 * row with the same key, or is zero. Without a pilot, nothing is proposed. */
void override_apply(const struct channel *input, const struct rows *proposed,
                    const struct channel *override, const struct rows *overrides,
                    struct table *result);

#endif
