#include "motion/skater.h"

#include "motion/bail.h"
#include "motion/push.h"
#include "motion/rider.h"

#define STANDING_COM 0.95f /* m above the soles */
#define CROUCH_DEPTH 0.3f
#define BACK_FOOT 0.25f /* m behind the middle of the deck */

static bool is_on_foot(const skate_skater *skater)
{
    return skater->state == SKATE_TELEPORT ? skater->was_on_foot : skater->state == SKATE_ON_FOOT;
}

/* A ragdoll has no soles to speak of: its root stands upright, under its center of mass. */
static void locate_ragdoll(const skate_skater *skater, skate_publication *physical)
{
    rtk_body center = skate_ragdoll_center(skater);
    float lowest = center.frame.position.y;
    for (int id = 0; id < SKATE_LIMBS; id++) {
        physical->limbs[id] = skater->bail.bodies[id].frame;
        lowest = rtk_minf(lowest, physical->limbs[id].position.y - skate_limbs[id].radius);
    }
    physical->com = center.frame.position;
    physical->velocity = center.velocity;
    physical->heading = skater->riding_heading;
    physical->root = (rtk_transform){{physical->com.x, lowest, physical->com.z},
                                     rtk_quat_heading(physical->heading)};
}

static void locate_walker(const skate_skater *skater, skate_publication *physical)
{
    physical->heading = skater->walk.heading;
    physical->root = (rtk_transform){skater->walk.position, rtk_quat_heading(physical->heading)};
    physical->com = rtk_raise(skater->walk.position, STANDING_COM);
    physical->velocity = skater->walk.velocity;
}

static void locate_rider(const skate_skater *skater, skate_publication *physical)
{
    rtk_quat deck = skate_travel_rotation(skater);
    physical->root =
        (rtk_transform){skater->board.frame.position, skate_rider_rotation(skater, deck)};
    physical->pitched = skater->ollie.left > 0;
    if (physical->pitched) {
        /* The root is as low as the lower sole, so that both legs can reach the deck. */
        rtk_vec3 up = rtk_quat_up(physical->root.rotation);
        float dip = BACK_FOOT * fabsf(rtk_dot(rtk_quat_forward(deck), up));
        physical->root.position = rtk_add_scaled(physical->root.position, up, -dip);
    }
    physical->heading = skater->state == SKATE_RIDING
                            ? skater->riding_heading
                            : rtk_heading_of(rtk_quat_forward(physical->root.rotation));
    physical->com = rtk_add_scaled(physical->root.position, rtk_quat_up(physical->root.rotation),
                                   STANDING_COM - CROUCH_DEPTH * skater->crouch);
    physical->velocity = skater->board.velocity;
}

void skate_skater_publish(const skate_skater *skater, skate_publication *physical)
{
    physical->state = skater->state;
    physical->state_age = skater->state_age;
    physical->ragdoll = skater->bail.ragdoll;
    physical->pitched = false;
    if (physical->ragdoll)
        locate_ragdoll(skater, physical);
    else if (is_on_foot(skater))
        locate_walker(skater, physical);
    else
        locate_rider(skater, physical);

    physical->board = skater->board.frame;
    physical->speed = rtk_length(physical->velocity);
    physical->riding_heading = skater->riding_heading;
    physical->stance = skater->stance;
    physical->riding_switch = skater->riding_switch;
    physical->reversed = skater->reversed;
    physical->mirrored = skate_is_mirrored(skater);
    if (physical->mirrored)
        physical->root.rotation = rtk_quat_turn_around(physical->root.rotation);

    physical->crouch = skater->crouch;
    physical->lean = skater->lean;
    bool on_wheels = skater->state == SKATE_RIDING || skater->state == SKATE_AIR;
    physical->stroke = on_wheels ? skate_stroke_phase(skater) : 0;
    physical->pushing = skater->felt.pushed || physical->stroke > 0;
    physical->braking = skater->felt.braked;
    physical->ollie = skater->felt.popped;
    physical->acceleration = skater->acceleration;
    physical->bump = skater->felt.bumped;
    physical->running_out = skater->state == SKATE_ON_FOOT && skater->walk.running_out;

    physical->category = skater->category;
    physical->foot_categories[0] = skater->walk.categories[0];
    physical->foot_categories[1] = skater->walk.categories[1];
    physical->edge_contact = skater->felt.edge_contact;
    physical->contact_correction = skater->felt.corrected;

    physical->teleport = skater->teleport;
    physical->request = skater->request;
    physical->destination = skater->destination;
    physical->reply = skater->reply;
}
