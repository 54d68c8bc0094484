/* Turns the rows of a channel in one build into its rows in another: fields by name, labeled values
 * by label. A field that has no source is zero. */
#ifndef COMPARE_CONVERTER_H
#define COMPARE_CONVERTER_H

#include "core/value.h"

struct converted_field {
    const struct field *source; /* or NULL */
    bool verbatim;              /* its bytes mean the same in both */
    bool lossy; /* it could not hold some value. Set by converting, and cleared by the caller */
};

/* It borrows both channels. */
struct converter {
    const struct channel *from;
    const struct channel *to;
    bool identical; /* rows need no conversion at all */
    struct converted_field *fields;

    struct table unsorted;
    struct table sorted;
    struct buffer order;
};

void converter_init(struct converter *converter, const struct channel *from,
                    const struct channel *to);
void converter_free(struct converter *converter);

/* Whether both channels have the same key, or none, so that their rows come in the same order. */
bool converter_keeps_keys(const struct converter *converter);

/* Whether converted rows are in the order that the game would have given them in `to`. */
bool converter_restores_order(const struct converter *converter);

/* Whether two values of two builds' fields are the same. A number without a label is not the same
 * as a label that its own field has for another number. */
bool values_agree(const struct field *field, const struct value *value,
                  const struct field *other_field, const struct value *other);

/* The result is fresh, and lasts until the next call. */
struct rows converter_run(struct converter *converter, const struct rows *rows);

/* Where a row of the last result was in the rows given. */
uint32_t converter_origin(const struct converter *converter, uint32_t row);

#endif
