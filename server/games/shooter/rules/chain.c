#include "chain.h"

enum {
    LINK_STEPS = 2,
    AIM_SPACING = TURN / 16,
    SWING_FULL_STEP = 16 * STEP_PIXEL,
    SWING_CURL = 5, /* of the rate, for each unit of speed and of phase */
    CLOCK_TICK = TURN / CLOCK_PERIOD,
    SWAY_BEND = 1, /* of the acceleration, for each tick */
    TONGUE_FULL_STEP = 10 * STEP_PIXEL,
    LASH_RISE = 12, /* phases to full length, and back */
    BOB_ENTRY_PHASES = 3,
};

/* Both waves are odd in the clock, and one has an odd number of cycles, so that the two clocks with
 * one acceleration never share a pose. */
static const struct {
    int32_t phase_cycles, phase_reach;
    int32_t rate_cycles, rate_reach;
    int32_t step;
} sways[] = {
    [SWAY_SECONDARY] = {2, TURN / 8, 3, TURN / 64, 6 * STEP_PIXEL},
    [SWAY_TONGUE] = {4, TURN / 10, 7, TURN / 56, TONGUE_FULL_STEP},
};

static const int8_t bob[BOB_PHASES / BOB_ENTRY_PHASES] = {0, 2,  4,  5,  6,  5,  4,  2,
                                                          0, -2, -4, -5, -6, -5, -4, -2};

arc chain_link(arc parent)
{
    for (int i = 0; i < LINK_STEPS; i++)
        parent = arc_advanced(parent);
    return parent;
}

int32_t swing_aim(point offset)
{
    point ahead = {offset.x, magnitude(offset.y)};
    int32_t from_south = compass_point(ahead) * COMPASS_POINT - SOUTH;
    int32_t from_first = from_south + SWING_AIMS * AIM_SPACING / 2;
    return clamp(from_first / AIM_SPACING, 0, SWING_AIMS - 1);
}

arc swing_pose(point root, int32_t aim, int32_t speed, int32_t phase)
{
    int32_t middle = SWING_PHASES / 2;
    int32_t extension = middle - magnitude(phase - middle);
    return (arc){
        .at = root,
        .phase = SOUTH + (aim - SWING_AIMS / 2) * AIM_SPACING,
        .rate = (speed - SWING_SPEEDS / 2) * phase * SWING_CURL,
        .step = SWING_FULL_STEP * extension / middle,
    };
}

arc sway_pose(sway which, point root, int32_t clock)
{
    int32_t angle = clock * CLOCK_TICK;
    int32_t phase_wave = sine(angle * sways[which].phase_cycles);
    int32_t rate_wave = sine(angle * sways[which].rate_cycles);
    int32_t triangle = lesser(clock, CLOCK_PERIOD - clock);
    return (arc){
        .at = root,
        .phase = SOUTH + phase_wave * sways[which].phase_reach / SINE_ONE,
        .rate = rate_wave * sways[which].rate_reach / SINE_ONE,
        .acceleration = (triangle - CLOCK_PERIOD / 4) * SWAY_BEND,
        .step = sways[which].step,
    };
}

void sway_candidates(int32_t acceleration, int32_t clocks[2])
{
    clocks[0] = clamp(acceleration / SWAY_BEND + CLOCK_PERIOD / 4, 0, CLOCK_PERIOD / 2);
    clocks[1] = (CLOCK_PERIOD - clocks[0]) % CLOCK_PERIOD;
}

int32_t lash_step(int32_t phase)
{
    int32_t extension = clamp(lesser(phase, LASH_PHASES - phase), 0, LASH_RISE);
    return TONGUE_FULL_STEP * extension / LASH_RISE;
}

point bobbed(point home, int32_t phase)
{
    return (point){home.x, home.y + bob[phase % BOB_PHASES / BOB_ENTRY_PHASES] * FINE_PIXEL};
}
