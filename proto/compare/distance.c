#include "distance.h"

#include <math.h>

#include "core/types.h"

#define DEGREES_PER_RADIAN (180 / M_PI)
#define QUATERNION 4

/* A thousand roundings of a float: what a quaternion drifts by when it is seldom normalized. */
#define LENGTH_SLACK 1e-4

static bool is_in_degrees(const struct field *field)
{
    return field->unit && (strncmp(field->unit, "deg", 3) == 0 || strcmp(field->unit, "°") == 0);
}

bool field_is_rotation(const struct field *field)
{
    return field->role == RTK_ROTATION &&
           (field->count == QUATERNION || type_is_float(field->type) || field->scale != 0 ||
            is_in_degrees(field));
}

static double number_at(const struct cell *cell, uint32_t index)
{
    struct value value = cell_value(cell, index);
    return value_is_number(&value) ? (double)value_number(&value) : NAN;
}

static double difference_at(const struct cell *a, const struct cell *b, uint32_t index)
{
    struct value left = cell_value_beside(a, b, index), right = cell_value_beside(b, a, index);
    if (!value_is_number(&left) || !value_is_number(&right))
        return NAN;
    return (double)value_number(&left) - (double)value_number(&right);
}

static double quaternion_length(const struct cell *cell)
{
    double square = 0;
    for (uint32_t i = 0; i < QUATERNION; i++)
        square += number_at(cell, i) * number_at(cell, i);
    return sqrt(square);
}

static void unit_quaternion(double parts[QUATERNION], const struct cell *cell)
{
    double length = quaternion_length(cell);
    for (uint32_t i = 0; i < QUATERNION; i++)
        parts[i] = number_at(cell, i) / length;
}

bool cell_lengths_agree(const struct cell *a, const struct cell *b)
{
    return a->field->count != QUATERNION ||
           fabs(quaternion_length(b) / quaternion_length(a) - 1) <= LENGTH_SLACK;
}

double cell_angle(const struct cell *a, const struct cell *b)
{
    if (a->field->count != QUATERNION) {
        double turn = difference_at(a, b, 0);
        return fabs(remainder(is_in_degrees(a->field) ? turn : turn * DEGREES_PER_RADIAN, 360));
    }

    double p[QUATERNION], q[QUATERNION];
    unit_quaternion(p, a);
    unit_quaternion(q, b);

    /* From the two chords, since acos of the dot product loses small angles. */
    double apart = 0;
    double together = 0;
    for (uint32_t i = 0; i < QUATERNION; i++) {
        apart += (p[i] - q[i]) * (p[i] - q[i]);
        together += (p[i] + q[i]) * (p[i] + q[i]);
    }
    return 4 * atan2(sqrt(fmin(apart, together)), sqrt(fmax(apart, together))) * DEGREES_PER_RADIAN;
}

double cell_distance(const struct cell *a, const struct cell *b)
{
    double distance = 0;
    for (uint32_t i = 0; i < a->field->count; i++)
        distance = hypot(distance, difference_at(a, b, i));
    return distance;
}

double value_distance(const struct value *a, const struct value *b)
{
    if (!value_is_number(a) || !value_is_number(b))
        return NAN;
    return (double)fabsl(value_number(a) - value_number(b));
}
