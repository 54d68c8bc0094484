#include "route.h"

#include <retick/math.h>

#include "pace.h"

#define TOP_SPEED 80.0f
#define PLANNED_CORNERING 11.8f
#define PLANNED_BRAKING 9.0f
#define BRAKING_LOST_IN_BENDS 0.75f
#define INSIDE_LANE 2.5f /* the plan holds this far inside the center line */

#define PEDAL_PREVIEW_SECONDS 0.25f
#define CRUISING_THROTTLE 0.3f
#define THROTTLE_PER_SPEED 0.5f
#define BRAKE_PER_SPEED 0.4f
#define HARDEST_BRAKE 0.85f

#define STEERING_PREVIEW_SECONDS 0.15f
#define MERGE_METERS 4.0f
#define MERGE_SECONDS 0.6f
#define STEEPEST_MERGE 0.6f
#define AIM_METERS 2.5f
#define AIM_SECONDS 0.25f
#define MOST_CORNERING 14.5f
#define UNDERSTEER 0.0023f /* radians for each m/s² */
#define YAW_DAMPING 0.12f  /* radians for each rad/s */
#define WALKING_SPEED 3.0f

/* A car that points further from the road than this first turns round slowly. */
#define ASTRAY_COSINE 0.7f
#define ASTRAY_SPEED 5.0f
#define BACKING_THROTTLE 0.7f

#define EASING_SLIP 0.06f
#define CLOSING_SLIP 0.13f

static float corner_speed(float curvature)
{
    float radius = 1 / rtk_maxf(fabsf(curvature), PLANNED_CORNERING / (TOP_SPEED * TOP_SPEED));
    return sqrtf(PLANNED_CORNERING * rtk_maxf(radius - INSIDE_LANE, radius / 2));
}

/* Backwards and twice round the lap, so that a bend after the start line is braked for too. */
void route_plan(circuit *track)
{
    float speed = TOP_SPEED;
    for (int i = 2 * track->count - 1; i >= 0; i--) {
        station *here = &track->stations[i % track->count];
        float cornering = rtk_minf(speed * speed * fabsf(here->curvature) / PLANNED_CORNERING, 1);
        float braking = PLANNED_BRAKING * (1 - BRAKING_LOST_IN_BENDS * cornering);

        speed = sqrtf(speed * speed + 2 * braking * track->spacing);
        speed = rtk_minf(speed, corner_speed(here->curvature));
        here->planned_speed = speed;
    }
}

static const station *preview(const circuit *track, const car *self, float seconds)
{
    return &track->stations[circuit_advance(track, self->at.station, self->speed * seconds)];
}

float route_speed(const circuit *track, const car *self)
{
    if (vec2_dot(self->body.forward, self->at.tangent) < ASTRAY_COSINE)
        return ASTRAY_SPEED;
    return rtk_minf(track->stations[self->at.station].planned_speed,
                    preview(track, self, PEDAL_PREVIEW_SECONDS)->planned_speed);
}

/* The sine of the turn from a direction to the course that joins the lane; 1 or -1 past 90°. */
static float turn_toward_lane(const car *self, vec2 direction, float lane)
{
    float slope = (lane - self->at.offset) / (MERGE_METERS + MERGE_SECONDS * self->speed);
    slope = rtk_clampf(slope, -STEEPEST_MERGE, STEEPEST_MERGE);
    vec2 course = vec2_move(self->at.tangent, vec2_left(self->at.tangent), slope);

    float turn = vec2_cross(direction, course);
    return vec2_dot(direction, course) > 0 ? turn : copysignf(1, turn);
}

static float steer(const circuit *track, const car *self, float lane)
{
    float speed = rtk_maxf(self->speed, WALKING_SPEED);
    vec2 direction = vec2_unit(vec2_move(self->body.velocity, self->body.forward, speed));

    float bend = preview(track, self, STEERING_PREVIEW_SECONDS)->curvature;
    float curvature = bend / rtk_maxf(1 - bend * self->at.offset, 0.5f) +
                      turn_toward_lane(self, direction, lane) / (AIM_METERS + AIM_SECONDS * speed);
    float tightest = MOST_CORNERING / (speed * speed);
    curvature = rtk_clampf(curvature, -tightest, tightest);

    /* Steering against any yaw that was not asked for is what catches a slide. */
    float angle = curvature * (WHEELBASE + UNDERSTEER * speed * speed) +
                  YAW_DAMPING * (curvature * self->speed - self->body.yaw_rate);
    return rtk_clampf(angle / chassis_steering_lock(self->speed), -1, 1);
}

static controls brake_down_to(controls command, const car *self, float speed)
{
    float brake = (self->speed - speed) * BRAKE_PER_SPEED;
    return brake > 0 ? with_brake(command, rtk_minf(brake, HARDEST_BRAKE)) : command;
}

controls route_follow(const circuit *track, const car *self, float lane, float speed)
{
    float throttle = CRUISING_THROTTLE + (speed - self->speed) * THROTTLE_PER_SPEED;
    controls command = {
        .throttle = speed > 0 ? rtk_clampf(throttle, 0, 1) : 0,
        .steer = steer(track, self, lane),
    };
    return brake_down_to(command, self, speed);
}

controls route_back_out(const car *self, float lane)
{
    float turn = turn_toward_lane(self, self->body.forward, lane);
    return (controls){
        .throttle = BACKING_THROTTLE,
        .steer = rtk_clampf(-turn / STEEPEST_MERGE, -1, 1),
        .reverse = true,
    };
}

controls route_ease_for_grip(controls command, const car *self, float speed)
{
    float cap = (CLOSING_SLIP - self->slip) / (CLOSING_SLIP - EASING_SLIP);
    command.throttle = rtk_minf(command.throttle, rtk_maxf(cap, 0));
    return brake_down_to(command, self, speed * sqrtf(chassis_tire_grip(self->body.tire_wear)));
}
