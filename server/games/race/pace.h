/* Stage 4 of the driver: slows a car that is on dirt, or damaged and in a corner.
 *
 * It may lower the throttle or brake harder. It never steers, adds throttle or weakens a brake. */
#ifndef RACE_PACE_H
#define RACE_PACE_H

#include <stdint.h>

#include "chassis.h"

#define ORDINARY_BRAKE 0.55f

enum pace_reason {
    PACE_UNCHANGED,
    PACE_DIRT_BRAKE,
    PACE_DIRT_CAP,
    PACE_DAMAGE_BRAKE,
    PACE_DAMAGE_CAP,
    PACE_HELD,
    PACE_LAUNCH,
    PACE_INVALID,
};
#define PACE_REASONS "unchanged|dirt_brake|dirt_cap|damage_brake|damage_cap|held|launch|invalid"

/* The numbers of the rule, in m/s unless they say otherwise. Each is a setting of the game. */
typedef struct pace_rules {
    float dirt_fastest, dirt_slowest;
    float damaged_fastest, damaged_slowest;
    float damaged_grip; /* at or below which a car counts as damaged; 0 for never */
    float corner_steer; /* from which on it counts as cornering */
    float overspeed_margin;
    float hold_seconds;
    float launch_speed;
    float capped_throttle;
} pace_rules;

typedef struct pace_sample {
    uint32_t age; /* in frames; only 1, the previous frame, is fresh */
    float speed;
    float slip;
    bool on_dirt;
    float surface_grip;
    float impact_grip;
} pace_sample;

typedef struct pace_result {
    controls command;
    enum pace_reason reason;
    float target; /* m/s, or 0 if the car is not at risk */
    float hold;   /* seconds for which the brake stays on: pass it to the next call */
} pace_result;

pace_result pace_limit(const pace_rules *rules, controls command, pace_sample sample, float hold,
                       float frame_seconds);

/* No throttle, and at least this much brake. */
static inline controls with_brake(controls command, float brake)
{
    command.throttle = 0;
    if (!(command.brake > brake))
        command.brake = brake;
    return command;
}

#endif
