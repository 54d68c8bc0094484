/* How far apart two values of a field are. */
#ifndef COMPARE_DISTANCE_H
#define COMPARE_DISTANCE_H

#include "core/value.h"

/* A field of one row. */
struct cell {
    const struct channel *channel;
    const struct rows *rows;
    uint32_t row;
    const struct field *field;
};

static inline struct value cell_value(const struct cell *cell, uint32_t index)
{
    return value_get(cell->channel, cell->rows, cell->row, cell->field, index);
}

/* The same, in the unit of the cell that it is compared with, if only that one has a scale. */
static inline struct value cell_value_beside(const struct cell *cell, const struct cell *other,
                                             uint32_t index)
{
    struct value value = cell_value(cell, index);
    return other->field->scale != 0 ? value_as_stored_in(other->field, value) : value;
}

/* Whether a field is a quaternion, or an angle in a known unit: degrees if its unit says so, and
 * otherwise radians. */
bool field_is_rotation(const struct field *field);

/* The least turn from one rotation to the other, in degrees: q and -q are 0 apart. Not finite if
 * either is no rotation at all. */
double cell_angle(const struct cell *a, const struct cell *b);

/* False for two quaternions that differ in length by more than rounding would make them. */
bool cell_lengths_agree(const struct cell *a, const struct cell *b);

/* Between two positions of the same length. */
double cell_distance(const struct cell *a, const struct cell *b);

/* NaN unless both are numbers. */
double value_distance(const struct value *a, const struct value *b);

#endif
