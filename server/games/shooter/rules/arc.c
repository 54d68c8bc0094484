#include "arc.h"

enum {
    QUARTER_ENTRIES = 64,
    ENTRY_BITS = 8, /* the low bits of an angle, which the table ignores */
    OCTANT_POINTS = COMPASS_POINTS / 8,
};

static const int16_t quarter_sine[QUARTER_ENTRIES + 1] = {
    0,    101,  201,  301,  401,  501,  601,  700,  799,  897,  995,  1092, 1189,
    1285, 1380, 1474, 1567, 1660, 1751, 1842, 1931, 2019, 2106, 2191, 2276, 2359,
    2440, 2520, 2598, 2675, 2751, 2824, 2896, 2967, 3035, 3102, 3166, 3229, 3290,
    3349, 3406, 3461, 3513, 3564, 3612, 3659, 3703, 3745, 3784, 3822, 3857, 3889,
    3920, 3948, 3973, 3996, 4017, 4036, 4052, 4065, 4076, 4085, 4091, 4095, 4096};

/* The tangents halfway between the compass points of one octant, scaled by SINE_ONE. */
static const int16_t borders[OCTANT_POINTS] = {201, 608, 1026, 1466, 1937, 2455, 3038, 3712};

static int32_t wrapped(int32_t angle)
{
    return angle & (TURN - 1);
}

int32_t sine(int32_t angle)
{
    int32_t entry = (angle & (TURN / 2 - 1)) >> ENTRY_BITS;
    int32_t value = quarter_sine[lesser(entry, 2 * QUARTER_ENTRIES - entry)];
    return angle & (TURN / 2) ? -value : value;
}

point stride(int32_t heading, int32_t step)
{
    return (point){sine(heading + TURN / 4) * step, sine(heading) * step};
}

arc arc_advanced(arc from)
{
    from.at = point_plus(from.at, stride(from.phase, from.step));
    from.phase = wrapped(from.phase + from.rate);
    from.rate = wrapped(from.rate + from.acceleration + TURN / 2) - TURN / 2;
    return from;
}

int32_t mirrored_heading(int32_t heading)
{
    return wrapped(WEST - heading);
}

static int32_t octant_point(int32_t along, int32_t across)
{
    int32_t passed = 0;
    while (passed < OCTANT_POINTS && across * SINE_ONE > along * borders[passed])
        passed++;
    return passed;
}

int32_t compass_point(point offset)
{
    int32_t x = magnitude(offset.x);
    int32_t y = magnitude(offset.y);
    int32_t found = x >= y ? octant_point(x, y) : 2 * OCTANT_POINTS - octant_point(y, x);

    if (offset.x < 0)
        found = COMPASS_POINTS / 2 - found;
    if (offset.y < 0)
        found = COMPASS_POINTS - found;
    return found % COMPASS_POINTS;
}
