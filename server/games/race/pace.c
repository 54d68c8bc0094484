#include "pace.h"

#include <retick/math.h>

#include "grip.h"

#define DIRT_FASTEST 19.0f
#define DIRT_SLOWEST 13.0f
#define DAMAGED_FASTEST 28.0f
#define DAMAGED_SLOWEST 18.5f

#define DAMAGED_GRIP 0.95f
#define CORNER_STEER 0.35f
#define WORST_SLIP 0.3f

/* The shares in which each risk lowers the target. */
#define SLIP_SHARE 0.35f
#define DAMAGE_SHARE 0.5f

#define OVERSPEED_MARGIN 1.8f
#define HOLD_SECONDS 0.12f
#define LAUNCH_SPEED 6.5f
#define CAPPED_THROTTLE 0.45f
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

static float target_speed(pace_sample sample, float steer)
{
    float steering = fabsf(steer);
    if (sample.on_dirt)
        return rtk_lerpf(DIRT_FASTEST, DIRT_SLOWEST, cornering_risk(steering, sample.slip));
    if (sample.impact_grip > DAMAGED_GRIP || steering < CORNER_STEER)
        return 0;

    float damage = (DAMAGED_GRIP - sample.impact_grip) / (DAMAGED_GRIP - LEAST_IMPACT_GRIP);
    float cornering = cornering_risk((steering - CORNER_STEER) / (1 - CORNER_STEER), sample.slip);
    return rtk_lerpf(DAMAGED_FASTEST, DAMAGED_SLOWEST, rtk_lerpf(cornering, damage, DAMAGE_SHARE));
}

pace_result pace_limit(controls command, pace_sample sample, float hold, float frame_seconds)
{
    bool timely = frame_seconds > 0 && frame_seconds <= LONGEST_FRAME;
    if (!timely || !within(hold, 0, HOLD_SECONDS) || !is_well_formed(command) ||
        !is_trustworthy(sample))
        return fail_closed(command);

    pace_result result = {
        .command = command,
        .target = target_speed(sample, command.steer),
        .hold = rtk_maxf(hold - frame_seconds, 0),
    };
    bool at_risk = result.target > 0;
    float headroom = result.target + OVERSPEED_MARGIN - sample.speed;

    if (at_risk && headroom < 0) {
        result.reason = sample.on_dirt ? PACE_DIRT_BRAKE : PACE_DAMAGE_BRAKE;
        result.command = with_brake(command, ORDINARY_BRAKE);
        result.hold = HOLD_SECONDS;
    } else if (result.hold > 0) {
        result.reason = PACE_HELD;
        result.command = with_brake(command, ORDINARY_BRAKE);
    } else if (at_risk && sample.speed < LAUNCH_SPEED) {
        result.reason = PACE_LAUNCH;
    } else if (at_risk) {
        float cap = CAPPED_THROTTLE * rtk_minf(headroom / CAP_FADE_SPEED, 1);
        result.reason = sample.on_dirt ? PACE_DIRT_CAP : PACE_DAMAGE_CAP;
        result.command.throttle = rtk_minf(command.throttle, cap);
    }
    return result;
}
