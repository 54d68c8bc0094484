#include "motion/obstacles.h"

#include "motion/rider.h"

#define SKIN 0.01f           /* m */
#define RELEASE_SHARE 0.3f   /* of an overlap, each step */
#define FASTEST_RELEASE 0.8f /* m/s */

#define VEHICLE_WEIGHT 5.0f

#define RIDER_RADIUS 0.22f
#define RIDER_KNEES 0.55f /* m above the deck */
#define RIDER_NECK 1.25f
#define CROUCH_DEPTH 0.35f

float skate_allowed_speed(float gap, float time)
{
    if (gap > 0)
        return -gap / time;
    return rtk_clampf(-gap * RELEASE_SHARE / time, 0, FASTEST_RELEASE);
}

rtk_capsule skate_rider_shape(const skate_skater *skater)
{
    rtk_vec3 soles = skater->board.frame.position;
    rtk_vec3 up = rtk_quat_up(skate_rider_rotation(skater, skater->board.frame.rotation));
    return (rtk_capsule){{rtk_add_scaled(soles, up, RIDER_KNEES),
                          rtk_add_scaled(soles, up, RIDER_NECK - CROUCH_DEPTH * skater->crouch)},
                         RIDER_RADIUS};
}

/* A corner that is still ahead may be passed by, though its plane would not be. */
static bool is_in_the_way(const rtk_contact *contact, float radius, rtk_vec3 velocity)
{
    if (contact->gap < SKIN)
        return true;

    rtk_vec3 aside = rtk_reject(contact->normal, rtk_normalize(velocity, RTK_ZERO));
    return rtk_length(aside) * (radius + contact->gap) < radius;
}

static bool find_passer_by(const skate_step *step, rtk_capsule capsule, rtk_vec3 velocity,
                           float margin, skate_obstacle *nearest)
{
    const skate_crowd *crowd = &step->level->crowd;
    rtk_box bounds = rtk_box_grow(rtk_segment_box(capsule.axis), capsule.radius + margin);
    nearest->contact.gap = margin;
    for (const skate_route *route = crowd->routes; route < crowd->routes + crowd->count; route++) {
        if (!rtk_boxes_overlap(&route->swept, &bounds))
            continue;

        rtk_body body = skate_route_body(route, step->frame);
        rtk_capsule shape = skate_route_shape(route, body.frame);
        rtk_segment bridge = rtk_bridge_segments(shape.axis, capsule.axis);
        float gap = rtk_distance(bridge.from, bridge.to) - shape.radius - capsule.radius;
        if (gap >= nearest->contact.gap)
            continue;

        /* Always sideways: nobody is pressed into the ground, or stands on a head. */
        rtk_vec3 normal = rtk_normalize(rtk_horizontal(rtk_segment_span(bridge)), RTK_AXIS_X);
        rtk_vec3 point = rtk_add_scaled(bridge.from, normal, shape.radius);
        float drift = rtk_dot(body.velocity, normal);
        float closing = drift - rtk_dot(velocity, normal);
        *nearest = (skate_obstacle){
            {point, normal, gap, 0}, drift, route->vehicle ? VEHICLE_WEIGHT * closing : closing};
    }
    return nearest->contact.gap < margin;
}

int skate_find_obstacles(const skate_step *step, rtk_capsule capsule, rtk_vec3 velocity,
                         skate_obstacle obstacles[SKATE_MOST_OBSTACLES])
{
    rtk_vec3 move = rtk_scale(velocity, step->time);
    rtk_contact contacts[RTK_MOST_CONTACTS];
    int touched = rtk_mesh_touch(step->near, capsule, move, SKIN, contacts);
    int count = 0;
    for (int i = 0; i < touched; i++) {
        if (is_in_the_way(&contacts[i], capsule.radius, velocity))
            obstacles[count++] =
                (skate_obstacle){contacts[i], 0, -rtk_dot(velocity, contacts[i].normal)};
    }
    if (find_passer_by(step, capsule, velocity, SKIN + rtk_length(move), &obstacles[count]))
        count++;
    return count;
}
