#include "racing.h"

#include <retick/math.h>

#include "line.h"
#include "pace.h"

/* Back to the line: the drift that an error calls for, and the cornering that brings it about. */
#define DRIFT_PER_ERROR 0.7f
#define MOST_DRIFT 3.0f
#define STEEPEST_MERGE 0.25f
#define CORNERING_PER_DRIFT 5.0f
#define PREVIEW_SECONDS 0.15f
#define PREVIEW_PER_SPEED 0.003f
#define MOST_CORNERING 15.2f
#define YAW_DAMPING 11.5f /* m/s² at the front axle for each rad/s */
#define WALKING_SPEED 3.0f

#define SPEED_GAIN 5.2f /* m/s² for each m/s */

/* These are held against the cornering asked for, which may be more than the tires have. */
#define FULL_GRIP 15.8f
#define BRAKE_GRIP 14.7f
#define LEAST_BRAKE_CAP 0.16f
#define THRUST_PER_SPARE_GRIP 6.5f
#define EASING_SLIP 0.17f
#define CLOSING_SLIP 0.34f

#define SIDE_ROOM 2.5f /* between the centers of two cars */
#define VERGE 0.5f     /* from a car's center to the edge: none gives up more road than that */

/* The cornering that brings a car back to a path. Its error and its drift are to the left of that.
 */
static float correction(const car *self, float error, float drift)
{
    float most = rtk_minf(MOST_DRIFT, STEEPEST_MERGE * self->speed);
    return CORNERING_PER_DRIFT * (rtk_clampf(-error * DRIFT_PER_ERROR, -most, most) - drift);
}

static float curvature_ahead(const circuit *track, const car *self, float lane, float meters)
{
    float stations = meters / track->spacing;
    int whole = rtk_to_int(floorf(stations));
    const station *near = &track->stations[circuit_wrap(track, self->at.station + whole)];
    const station *far = &track->stations[circuit_wrap(track, self->at.station + whole + 1)];
    return rtk_lerpf(line_curvature(near, lane), line_curvature(far, lane), stations - whole);
}

/* Holds a cornering to a limit toward one side: 1 for the left, -1 for the right. */
static float keep_off(float cornering, float sign, float limit)
{
    return (cornering - limit) * sign > 0 ? limit : cornering;
}

/* Keeps clear of the cars alongside, but is not squeezed off the road by one. */
static float leave_room(float cornering, const station *road, const car *self, const traffic *seen)
{
    float drift = vec2_cross(self->at.tangent, self->body.velocity);
    float bend = self->speed * self->speed * road->curvature /
                 rtk_maxf(1 - road->curvature * self->at.offset, 0.5f);

    for (const neighbor *other = seen->near; other < seen->near + seen->count; other++) {
        if (!traffic_is_alongside(other, self))
            continue;
        int side = other->offset > self->at.offset ? LEFT : RIGHT;
        float sign = side_sign(side);
        float nearest = other->offset - sign * SIDE_ROOM;
        float limit =
            other->cornering + correction(self, self->at.offset - nearest, drift - other->drift);

        float verge = -sign * (road->width[side == LEFT ? RIGHT : LEFT] - VERGE);
        limit = keep_off(limit, -sign, bend + correction(self, self->at.offset - verge, drift));
        cornering = keep_off(cornering, sign, limit);
    }
    return cornering;
}

/* The waypoint whose speed counts: of the lane that it is in or is moving to, whichever is slower.
 * A lunge takes it from further back. */
static waypoint speed_plan(const situation *now, intention wish, float lane)
{
    const station *road = &now->track->stations[now->self->at.station];
    if (wish.late > 0)
        road =
            &now->track->stations[circuit_advance(now->track, now->self->at.station, -wish.late)];

    waypoint present = line_waypoint(road, lane), wanted = line_waypoint(road, wish.side);
    return wish.side != 0 && wanted.speed < present.speed ? wanted : present;
}

demand racing_demand(const situation *now, intention wish, float lane, float boldness)
{
    const circuit *track = now->track;
    const car *self = now->self;
    const station *road = &track->stations[self->at.station];
    waypoint line = line_waypoint(road, lane);
    vec2 away = vec2_sub(self->body.position, station_point(road, line.offset));
    float along = rtk_clampf(vec2_dot(away, line.tangent), -track->spacing, track->spacing);
    float error = vec2_cross(line.tangent, away) - line.curvature * along * along / 2;
    vec2 course = vec2_move(line.tangent, vec2_left(line.tangent), line.curvature * along);

    float preview = self->speed * (PREVIEW_SECONDS + PREVIEW_PER_SPEED * self->speed);
    float cornering =
        self->speed * self->speed * curvature_ahead(track, self, lane, along + preview) +
        correction(self, error, vec2_cross(course, self->body.velocity));

    waypoint plan = speed_plan(now, wish, lane);
    float speed = sqrtf(rtk_maxf(plan.speed * plan.speed - 2 * plan.braking * along, 1));
    return (demand){
        .speed = speed * boldness,
        .braking = plan.braking * boldness * boldness,
        .cornering = leave_room(cornering, road, self, now->seen),
    };
}

/* The front axle carries half the car round the bend. Whatever else it pushes with turns the car,
 * and so damps any yaw that was not asked for. */
static float steer(const car *self, float cornering, float brake)
{
    cornering = rtk_clampf(cornering, -MOST_CORNERING, MOST_CORNERING);
    float yaw_rate = cornering / rtk_maxf(self->speed, WALKING_SPEED);
    float force = cornering / 2 + YAW_DAMPING * (yaw_rate - self->body.yaw_rate);
    return chassis_steer_for(&self->body, force, brake);
}

/* What the tires must add to the car's speed, in m/s², for it to keep to a plan. */
static float thrust_for(const car *self, demand wish, float share)
{
    return SPEED_GAIN * (wish.speed * share - self->speed) - wish.braking +
           chassis_resistance(self->speed, self->speed * self->body.yaw_rate);
}

/* Braking harder in a bend would lift the rear, and spin the car. */
static float brake_for(float thrust, float cornering)
{
    float used = rtk_minf(fabsf(cornering) / BRAKE_GRIP, 1);
    float most = rtk_maxf(sqrtf(1 - used * used), LEAST_BRAKE_CAP);
    return rtk_clampf(-thrust / BRAKE_FORCE, 0, most);
}

controls racing_follow(const car *self, demand wish)
{
    float thrust = thrust_for(self, wish, 1);
    float brake = brake_for(thrust, wish.cornering);
    return (controls){
        .throttle = rtk_clampf(thrust / chassis_most_thrust(self->speed), 0, 1),
        .steer = steer(self, wish.cornering, brake),
        .brake = brake,
    };
}

controls racing_ease_for_grip(controls command, const car *self, demand wish)
{
    float tires = chassis_tire_grip(self->body.tire_wear);
    float thrust = thrust_for(self, wish, sqrtf(tires));
    if (thrust < 0)
        return with_brake(command, brake_for(thrust, wish.cornering));

    thrust = rtk_minf(thrust, THRUST_PER_SPARE_GRIP * (FULL_GRIP * tires - fabsf(wish.cornering)));
    float cap = rtk_minf((CLOSING_SLIP - self->slip) / (CLOSING_SLIP - EASING_SLIP),
                         thrust / chassis_most_thrust(self->speed));
    command.throttle = rtk_clampf(cap, 0, command.throttle);
    return command;
}
