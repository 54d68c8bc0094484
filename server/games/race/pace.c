#include "pace.h"

#include <retick/math.h>

#include "grip.h"

#define WORST_SLIP 0.3f

/* The shares in which each risk lowers the target. */
#define SLIP_SHARE 0.35f
#define DAMAGE_SHARE 0.5f

#define CAP_FADE_SPEED 3.0f /* the cap fades to nothing over this much, up to the margin */
#define LONGEST_FRAME 0.25f

/* False for NaN. */
static bool within(float value, float low, float high)
{
    return value >= low && value <= high;
}

static bool is_well_formed(controls command)
{
    return within(command.throttle, 0, 1) && within(command.steer, -1, 1) &&
           within(command.brake, 0, 1);
}

static bool is_trustworthy(pace_sample sample)
{
    return sample.age == 1 && isfinite(sample.speed) && sample.speed >= 0 &&
           within(sample.slip, 0, 1) && within(sample.impact_grip, LEAST_IMPACT_GRIP, 1) &&
           sample.surface_grip == surface_grip_on(sample.on_dirt);
}

static pace_result fail_closed(controls command)
{
    if (!within(command.steer, -1, 1))
        command.steer = 0;
    if (!within(command.brake, 0, 1))
        command.brake = 0;
    return (pace_result){.command = with_brake(command, ORDINARY_BRAKE), .reason = PACE_INVALID};
}

/* 0 to 1. */
static float cornering_risk(float steering, float slip)
{
    return rtk_lerpf(steering, rtk_minf(slip / WORST_SLIP, 1), SLIP_SHARE);
}

static float target_speed(const pace_rules *rules, pace_sample sample, float steer)
{
    float steering = fabsf(steer);
    if (sample.on_dirt)
        return rtk_lerpf(rules->dirt_fastest, rules->dirt_slowest,
                         cornering_risk(steering, sample.slip));
    if (sample.impact_grip > rules->damaged_grip || steering < rules->corner_steer)
        return 0;

    float damage =
        (rules->damaged_grip - sample.impact_grip) / (rules->damaged_grip - LEAST_IMPACT_GRIP);
    float cornering =
        cornering_risk((steering - rules->corner_steer) / (1 - rules->corner_steer), sample.slip);
    return rtk_lerpf(rules->damaged_fastest, rules->damaged_slowest,
                     rtk_lerpf(cornering, damage, DAMAGE_SHARE));
}

pace_result pace_limit(const pace_rules *rules, controls command, pace_sample sample, float hold,
                       float frame_seconds)
{
    bool timely = frame_seconds > 0 && frame_seconds <= LONGEST_FRAME;
    if (!timely || !within(hold, 0, rules->hold_seconds) || !is_well_formed(command) ||
        !is_trustworthy(sample))
        return fail_closed(command);

    pace_result result = {
        .command = command,
        .target = target_speed(rules, sample, command.steer),
        .hold = rtk_maxf(hold - frame_seconds, 0),
    };
    bool at_risk = result.target > 0;
    float headroom = result.target + rules->overspeed_margin - sample.speed;

    if (at_risk && headroom < 0) {
        result.reason = sample.on_dirt ? PACE_DIRT_BRAKE : PACE_DAMAGE_BRAKE;
        result.command = with_brake(command, ORDINARY_BRAKE);
        result.hold = rules->hold_seconds;
    } else if (result.hold > 0) {
        result.reason = PACE_HELD;
        result.command = with_brake(command, ORDINARY_BRAKE);
    } else if (at_risk && sample.speed < rules->launch_speed) {
        result.reason = PACE_LAUNCH;
    } else if (at_risk) {
        float cap = rules->capped_throttle * rtk_minf(headroom / CAP_FADE_SPEED, 1);
        result.reason = sample.on_dirt ? PACE_DIRT_CAP : PACE_DAMAGE_CAP;
        result.command.throttle = rtk_minf(command.throttle, cap);
    }
    return result;
}
