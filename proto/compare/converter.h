/* Turns the rows of a channel in one build into its rows in another: fields by name, labeled values
 * by label. A field that has no source is zero. */
#ifndef COMPARE_CONVERTER_H
#define COMPARE_CONVERTER_H

#include "core/rows.h"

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

/* The result is fresh, and lasts until the next call. */
struct rows converter_run(struct converter *converter, const struct rows *rows);

/* Where a row of the last result was in the rows given. */
uint32_t converter_origin(const struct converter *converter, uint32_t row);

#endif
