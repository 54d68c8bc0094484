/* A car's physics: a rigid body in the plane on two axles, driven at the rear. */
#ifndef RACE_CHASSIS_H
#define RACE_CHASSIS_H

#include <stdbool.h>

#include "plane.h"

#define FRAME_RATE 60
#define FRAME_SECONDS (1.0f / FRAME_RATE)

#define WHEELBASE 2.6f
#define BRAKE_FORCE 14.0f /* m/s², at full pedal */
#define YAW_INERTIA 1.7f  /* divided by the mass, in square meters */

/* The body is a capsule: all that is within its radius of a spine along its middle. */
#define BODY_RADIUS 0.95f
#define HALF_SPINE 1.2f
#define HALF_LENGTH (HALF_SPINE + BODY_RADIUS)

typedef struct controls {
    float throttle; /* 0 to 1 */
    float steer;    /* -1 to 1, positive to the left */
    float brake;    /* 0 to 1 */
    bool reverse;   /* the gear */
} controls;

typedef struct chassis {
    vec2 position;
    vec2 velocity;
    vec2 forward; /* the heading, as a direction */
    float heading;
    float yaw_rate;
    float pitching;  /* the smoothed forward acceleration, which moves load between the axles */
    float tire_wear; /* 0 to 1 */
} chassis;

chassis chassis_at_rest(vec2 position, vec2 forward);

/* Runs one frame. `lateral_grip` multiplies what the tires can hold sideways. */
void chassis_step(chassis *body, controls input, float lateral_grip);

/* An impulse for each unit of mass, applied at `arm` from the center. */
void chassis_push(chassis *body, vec2 arm, vec2 impulse);

/* The tangent of the front wheels' angle at full steer. It shrinks with speed, so that steer is
 * about the share of the grip that a driver asks for. */
float chassis_steering_lock(float speed);

/* The steer at which the front tires push the car to the left with some m/s², or with all that is
 * worth asking of them. That is for a healthy car on pavement, with the brake at `brake`. */
float chassis_steer_for(const chassis *body, float force, float brake);

/* What full throttle gives, in m/s². */
float chassis_most_thrust(float speed);

/* About what slows a car that coasts, in m/s²: air, rolling, and tires that slip in a bend. */
float chassis_resistance(float speed, float cornering);

/* How much the rear axle slides: 0 when it rolls straight, 1 when it goes sideways. */
float chassis_slip(const chassis *body, float speed);

/* The grip of worn tires, as a share of that of new ones. */
float chassis_tire_grip(float tire_wear);

/* No controls accelerate a car of this speed by more than this, in any direction. */
float chassis_most_acceleration(float speed);

#endif
