/* Forces here are divided by the car's mass, so they are in m/s². */
#include "chassis.h"

#include <retick/math.h>

#define GRAVITY 9.81f
#define AXLE_DISTANCE (WHEELBASE / 2)
#define CENTER_OF_MASS_HEIGHT 0.28f
#define PITCH_RESPONSE 0.2f /* the share of a change that the springs follow in a frame */

/* The rear tires are wider and stiffer, so a car that coasts into a bend too fast understeers. */
#define FRONT_FRICTION 1.52f
#define REAR_FRICTION 1.68f
#define FRONT_SATURATING_SLIP 0.07f
#define REAR_SATURATING_SLIP 0.06f
#define MOST_TRACTION 0.95f /* of a tire's grip; the rest is always left for holding sideways */

/* Slip is sideways speed over rolling speed, which is taken as at least this to stay stable. */
#define LEAST_ROLLING_SPEED 5.0f

#define ENGINE_FORCE 7.2f
#define ENGINE_POWER 240.0f /* W/kg */
#define REVERSE_FORCE 4.0f
#define REVERSE_TOP_SPEED 8.0f
#define FRONT_BRAKE_SHARE 0.7f
#define ROLLING_RESISTANCE 0.1f /* at each axle */
#define DRAG 0.0005f
#define SLIP_DRAG 0.007f /* a fit, for each m/s² of cornering, squared */
#define CREEP_SPEED 0.001f

#define FULL_LOCK 0.75f
#define LOCK_ACCELERATION 16.5f
#define LOCK_SLIP 0.05f

#define USEFUL_HOLD 0.96f /* of a tire's grip; the rest would take far more slip */

#define WEAR_PER_WORK 4e-5f
#define GRIP_LOST_TO_WEAR 0.08f

typedef struct axle {
    vec2 velocity; /* x along the wheels, y to their left */
    float grip;
    float saturating_slip;
    float drive;
    float brake;
} axle;

chassis chassis_at_rest(vec2 position, vec2 forward)
{
    chassis body = {.position = position, .heading = rtk_atan2f(forward.y, forward.x)};
    rtk_sincosf(body.heading, &body.forward.y, &body.forward.x);
    return body;
}

float chassis_steering_lock(float speed)
{
    return rtk_minf(WHEELBASE * LOCK_ACCELERATION / (speed * speed + 1) + LOCK_SLIP, FULL_LOCK);
}

float chassis_slip(const chassis *body, float speed)
{
    float sideways = vec2_cross(body->forward, body->velocity) - body->yaw_rate * AXLE_DISTANCE;
    return rtk_minf(fabsf(sideways) / rtk_maxf(speed, LEAST_ROLLING_SPEED), 1);
}

float chassis_tire_grip(float tire_wear)
{
    return 1 - GRIP_LOST_TO_WEAR * tire_wear;
}

float chassis_most_acceleration(float speed)
{
    return REAR_FRICTION * GRAVITY + DRAG * speed * speed;
}

float chassis_most_thrust(float speed)
{
    return rtk_minf(ENGINE_FORCE, ENGINE_POWER / rtk_maxf(speed, 1));
}

float chassis_resistance(float speed, float cornering)
{
    return DRAG * speed * speed + 2 * ROLLING_RESISTANCE + SLIP_DRAG * cornering * cornering;
}

static float load_transfer(const chassis *body)
{
    return body->pitching * (CENTER_OF_MASS_HEIGHT / WHEELBASE);
}

static float front_grip(const chassis *body)
{
    return FRONT_FRICTION * chassis_tire_grip(body->tire_wear) *
           (GRAVITY / 2 - load_transfer(body));
}

static float engine(controls input, float forward_speed)
{
    if (input.reverse) {
        float left_to_gain = rtk_clampf(1 + forward_speed / REVERSE_TOP_SPEED, 0, 1);
        return -input.throttle * REVERSE_FORCE * left_to_gain;
    }
    return input.throttle * chassis_most_thrust(forward_speed);
}

/* What driving and braking take from a tire's grip is not there to hold it sideways. */
static inline vec2 tire_force(axle tire, float lateral_grip)
{
    /* Brakes stop a car, each axle its half, but never push it back. */
    float to_stop = tire.velocity.x / FRAME_SECONDS / 2 + tire.drive;
    float resistance = tire.brake + ROLLING_RESISTANCE;
    float traction = tire.grip * MOST_TRACTION;
    float along =
        rtk_clampf(tire.drive - rtk_clampf(to_stop, -resistance, resistance), -traction, traction);

    float rolling_speed = rtk_maxf(fabsf(tire.velocity.x), LEAST_ROLLING_SPEED);
    float slip = tire.velocity.y / (rolling_speed * tire.saturating_slip);
    float hold = sqrtf((tire.grip * tire.grip - along * along) / (1 + slip * slip));
    return (vec2){along, -slip * hold * lateral_grip};
}

static vec2 into_frame(vec2 axis, vec2 vector)
{
    return (vec2){vec2_dot(axis, vector), vec2_cross(axis, vector)};
}

static vec2 out_of_frame(vec2 axis, vec2 vector)
{
    return vec2_move(vec2_scale(axis, vector.x), vec2_left(axis), vector.y);
}

static void integrate(chassis *body, vec2 force, float torque)
{
    float speed = vec2_length(body->velocity);
    vec2 acceleration =
        vec2_move(out_of_frame(body->forward, force), body->velocity, -DRAG * speed);
    body->velocity = vec2_move(body->velocity, acceleration, FRAME_SECONDS);
    body->yaw_rate += torque / YAW_INERTIA * FRAME_SECONDS;
    body->pitching = rtk_lerpf(body->pitching, force.x, PITCH_RESPONSE);

    /* A car comes to a true rest, rather than fading through ever smaller numbers. */
    if (vec2_length(body->velocity) + fabsf(body->yaw_rate) < CREEP_SPEED) {
        body->velocity = (vec2){0, 0};
        body->yaw_rate = body->pitching = 0;
    }

    body->position = vec2_move(body->position, body->velocity, FRAME_SECONDS);
    body->heading = rtk_wrap_anglef(body->heading + body->yaw_rate * FRAME_SECONDS);
    rtk_sincosf(body->heading, &body->forward.y, &body->forward.x);
}

void chassis_step(chassis *body, controls input, float lateral_grip)
{
    vec2 velocity = into_frame(body->forward, body->velocity);
    vec2 wheels = vec2_unit((vec2){1, input.steer * chassis_steering_lock(vec2_length(velocity))});
    float swing = body->yaw_rate * AXLE_DISTANCE;
    float tires = chassis_tire_grip(body->tire_wear);

    axle front = {
        .velocity = into_frame(wheels, (vec2){velocity.x, velocity.y + swing}),
        .grip = front_grip(body),
        .saturating_slip = FRONT_SATURATING_SLIP,
        .brake = input.brake * BRAKE_FORCE * FRONT_BRAKE_SHARE,
    };
    axle rear = {
        .velocity = {velocity.x, velocity.y - swing},
        .grip = REAR_FRICTION * tires * (GRAVITY / 2 + load_transfer(body)),
        .saturating_slip = REAR_SATURATING_SLIP,
        .drive = engine(input, velocity.x),
        .brake = input.brake * BRAKE_FORCE * (1 - FRONT_BRAKE_SHARE),
    };
    vec2 at_front = tire_force(front, lateral_grip), at_rear = tire_force(rear, lateral_grip);

    float sliding_power = -at_front.y * front.velocity.y - at_rear.y * rear.velocity.y;
    body->tire_wear = rtk_minf(body->tire_wear + sliding_power * FRAME_SECONDS * WEAR_PER_WORK, 1);

    at_front = out_of_frame(wheels, at_front);
    integrate(body, vec2_move(at_front, at_rear, 1), (at_front.y - at_rear.y) * AXLE_DISTANCE);
}

/* tire_force(), backwards. */
float chassis_steer_for(const chassis *body, float force, float brake)
{
    float grip = front_grip(body);
    float along = rtk_minf(brake * BRAKE_FORCE * FRONT_BRAKE_SHARE, grip * MOST_TRACTION);
    float hold = sqrtf(grip * grip - along * along);
    float share = rtk_clampf(force / hold, -USEFUL_HOLD, USEFUL_HOLD);
    float slip = FRONT_SATURATING_SLIP * share / sqrtf(1 - share * share);

    vec2 velocity = into_frame(body->forward, body->velocity);
    float sideways = velocity.y + body->yaw_rate * AXLE_DISTANCE;
    float heading = sideways / rtk_maxf(velocity.x, 1);
    return rtk_clampf((heading + slip) / chassis_steering_lock(vec2_length(velocity)), -1, 1);
}

void chassis_push(chassis *body, vec2 arm, vec2 impulse)
{
    body->velocity = vec2_move(body->velocity, impulse, 1);
    body->yaw_rate += vec2_cross(arm, impulse) / YAW_INERTIA;
}
