#include "motion/push.h"

#define STROKE_FRAMES 54
#define FIRST_PHASE 0.2f    /* the foot is already reaching, so that a push answers soon */
#define STEEPEST_PUSH 0.85f /* Y of the deck's top */
#define DEEPEST_CROUCH 0.2f
#define LONGEST_HOP 4 /* frames in the air that a stroke outlasts */

static bool is_level_and_unwound(const skate_skater *skater)
{
    return rtk_quat_up(skater->board.frame.rotation).y >= STEEPEST_PUSH && skater->wind_up == 0;
}

static bool can_push(const skate_skater *skater)
{
    bool hopping = skater->state == SKATE_AIR && skater->state_age <= LONGEST_HOP &&
                   skater->stroke.frame > 0 && skater->ollie.left == 0;
    return (skater->state == SKATE_RIDING || hopping) && is_level_and_unwound(skater) &&
           skater->crouch < DEEPEST_CROUCH && skater->bump_lockout == 0;
}

/* Counted on past 1. */
static float phase_of(uint32_t frame)
{
    return FIRST_PHASE + ((float)frame - 0.5f) / STROKE_FRAMES;
}

/* Once the foot has been down, the cycle runs out even if the stroke is broken off. Otherwise
 * tapping would outrun holding. */
void skate_follow_stroke(skate_skater *skater, skate_controls controls)
{
    bool wanted = controls.push > 0 && can_push(skater);
    uint32_t frame = skater->stroke.frame;
    if (frame == 0 || frame >= STROKE_FRAMES || (!wanted && phase_of(frame) < SKATE_FOOT_DOWN)) {
        skater->stroke.frame = wanted;
        skater->stroke.broken_off = false;
    } else {
        skater->stroke.frame++;
        skater->stroke.broken_off |= !wanted;
    }
}

float skate_stroke_phase(const skate_skater *skater)
{
    if (skater->stroke.frame == 0 || skater->stroke.broken_off)
        return 0;

    float phase = phase_of(skater->stroke.frame);
    return phase < 1 ? phase : phase - 1;
}

float skate_thrust(const skate_skater *skater, const skate_step *step)
{
    if (skate_is_first_revision(&step->level->rules))
        return is_level_and_unwound(skater) ? step->controls.push : 0;

    float phase = skate_stroke_phase(skater);
    bool foot_down = phase >= SKATE_FOOT_DOWN && phase <= SKATE_FOOT_UP;
    return foot_down ? step->controls.push / (SKATE_FOOT_UP - SKATE_FOOT_DOWN) : 0;
}
