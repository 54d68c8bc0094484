/* A rigid body, and the impulses that keep its velocity within constraints. */
#ifndef KIT_PHYSICS_BODY_H
#define KIT_PHYSICS_BODY_H

#include "math/rotation.h"

#define RTK_GRAVITY 9.81f /* m/s^2, along -Y */

/* Plain data: copy it to save it. The frame is at the center of mass. */
typedef struct rtk_body {
    rtk_transform frame;
    rtk_vec3 velocity;
    rtk_vec3 spin; /* rad/s, about world axes */
} rtk_body;

static inline rtk_vec3 rtk_body_velocity_at(const rtk_body *body, rtk_vec3 arm)
{
    return rtk_add(body->velocity, rtk_cross(body->spin, arm));
}

static inline void rtk_body_advance(rtk_body *body, float time)
{
    body->frame.position = rtk_add_scaled(body->frame.position, body->velocity, time);
    body->frame.rotation = rtk_quat_advance(body->frame.rotation, rtk_scale(body->spin, time));
}

/* Asks that one point of a body move along one direction at a given speed, and bounds the impulse
 * that may be spent on it. Impulses are per unit of mass, so they are in m/s. A contact has the
 * bounds 0 and FLT_MAX; friction has -limit and limit. */
typedef struct rtk_constraint {
    rtk_vec3 direction;
    rtk_vec3 lever;    /* arm x direction */
    rtk_vec3 response; /* the spin that a unit of impulse gives */
    float share;       /* the impulse that changes the point's speed by one */
    float speed;
    float least, most;
    float impulse; /* spent so far */
} rtk_constraint;

/* `arm` goes from the center of mass to the point. `turnability` is mass over moment of inertia,
 * about each of the body's own axes. The result is a contact that asks for a speed of 0. */
rtk_constraint rtk_constrain(const rtk_body *body, rtk_vec3 turnability, rtk_vec3 arm,
                             rtk_vec3 direction);

/* Meets each constraint in turn, as far as its bounds allow. A few passes meet them all. */
void rtk_solve_constraints(rtk_body *body, rtk_constraint *constraints, int count, int passes);

#endif
