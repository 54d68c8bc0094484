#include "motion/bail.h"

#include "motion/rider.h"

#define SKIN_FRICTION 0.8f
#define BOARD_FRICTION 0.35f
#define BOARD_MASS 2.5f    /* kg */
#define BOARD_INERTIA 0.1f /* kg m^2 */
#define BOARD_CORNER_RADIUS 0.05f
#define LEAST_GYRATION 0.12f /* m; slender limbs would spin too freely for the solver */

#define TRIP_SPIN 0.4f /* rad/s for each m/s: the feet stop first */
#define FASTEST_TRIP 3.0f
#define RESTING_SPEED 0.3f /* m/s */
#define RESTING_LIMB_SPEED 0.15f

#define WIDEST_ARM_SWING 65 /* degrees */
#define WIDEST_ARM_TWIST 30
#define UNTANGLING_PASSES 4

/* In degrees about X, Y and Z. Positive X swings a hanging limb back, and the trunk forward. */
typedef struct bend {
    rtk_vec3 least, most;
    float thrown; /* about X, as the bail begins */
} bend;

static const bend bends[SKATE_LIMBS] = {
    [SKATE_CHEST] = {{-20, -30, -25}, {50, 30, 25}, 15},
    [SKATE_HEAD] = {{-40, -50, -30}, {40, 50, 30}, -10},
    [SKATE_LEFT_UPPER_ARM] = {{-120, -45, -10}, {50, 45, 100}, -25},
    [SKATE_LEFT_FOREARM] = {{-140, 0, 0}, {0, 0, 0}, -40},
    [SKATE_RIGHT_UPPER_ARM] = {{-120, -45, -100}, {50, 45, 10}, -10},
    [SKATE_RIGHT_FOREARM] = {{-140, 0, 0}, {0, 0, 0}, -30},
    [SKATE_LEFT_THIGH] = {{-100, -30, -15}, {20, 30, 50}, -25},
    [SKATE_LEFT_SHIN] = {{0, 0, 0}, {130, 0, 0}, 40},
    [SKATE_RIGHT_THIGH] = {{-100, -30, -50}, {20, 30, 15}, -15},
    [SKATE_RIGHT_SHIN] = {{0, 0, 0}, {130, 0, 0}, 35},
};

static float radians(float degrees)
{
    return degrees * (RTK_PI_F / 180);
}

static rtk_vec3 half_sines(rtk_vec3 degrees)
{
    return (rtk_vec3){rtk_sinf(radians(degrees.x) / 2), rtk_sinf(radians(degrees.y) / 2),
                      rtk_sinf(radians(degrees.z) / 2)};
}

/* One sphere a limb is enough, at the end away from its joint: its parent's guards the other. */
static void add_limb(rtk_ragdoll *ragdoll, int id)
{
    const skate_limb *limb = &skate_limbs[id];
    float gyration = rtk_maxf((limb->half_length + limb->radius) * 0.6f, LEAST_GYRATION);
    ragdoll->masses[ragdoll->body_count++] =
        (rtk_ragdoll_mass){1 / limb->mass, 1 / (limb->mass * gyration * gyration)};

    rtk_vec3 to_joint = rtk_sub(limb->anchor, limb->center);
    rtk_vec3 far_end = {0, to_joint.y < 0 ? limb->half_length : -limb->half_length, 0};
    ragdoll->spheres[ragdoll->sphere_count++] =
        (rtk_ragdoll_sphere){id, far_end, limb->radius, SKIN_FRICTION};

    if (limb->parent >= 0)
        ragdoll->joints[ragdoll->joint_count++] = (rtk_joint){
            .parent = limb->parent,
            .child = id,
            .on_parent = rtk_sub(limb->anchor, skate_limbs[limb->parent].center),
            .on_child = to_joint,
            .least = half_sines(bends[id].least),
            .most = half_sines(bends[id].most),
        };
}

static void add_board_spheres(rtk_ragdoll *ragdoll, const rtk_vec3 *centers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ragdoll->spheres[ragdoll->sphere_count++] = (rtk_ragdoll_sphere){
            SKATE_LOOSE_BOARD, centers[i], BOARD_CORNER_RADIUS, BOARD_FRICTION};
}

/* Three spheres are the fewest on which it lies flat, but a ridge gets in between them. */
static void add_board(rtk_ragdoll *ragdoll, const skate_rules *rules)
{
    const float end = SKATE_DECK_LENGTH / 2 - BOARD_CORNER_RADIUS;
    const float side = SKATE_DECK_WIDTH / 2;
    const float depth = BOARD_CORNER_RADIUS - SKATE_DECK_HEIGHT;
    const rtk_vec3 tripod[] = {{0, depth, end}, {side, depth, -end}, {-side, depth, -end}};
    const rtk_vec3 outline[] = {{side, depth, end},   {-side, depth, end}, {side, depth, -end},
                                {-side, depth, -end}, {0, depth, end / 2}, {0, depth, -end / 2},
                                {0, depth, 0}};

    ragdoll->masses[ragdoll->body_count++] = (rtk_ragdoll_mass){1 / BOARD_MASS, 1 / BOARD_INERTIA};
    if (skate_is_first_revision(rules))
        add_board_spheres(ragdoll, tripod, sizeof tripod / sizeof tripod[0]);
    else
        add_board_spheres(ragdoll, outline, sizeof outline / sizeof outline[0]);
}

/* An arm that can swing past the vertical stays up against its limit once the body lies down. */
static void limit_shoulder(rtk_joint *shoulder)
{
    rtk_vec3 widest = half_sines((rtk_vec3){WIDEST_ARM_SWING, WIDEST_ARM_TWIST, WIDEST_ARM_SWING});
    shoulder->least = rtk_highest(shoulder->least, rtk_negate(widest));
    shoulder->most = rtk_lowest(shoulder->most, widest);
}

rtk_ragdoll skate_build_ragdoll(const skate_rules *rules)
{
    rtk_ragdoll ragdoll = {0};
    for (int id = 0; id < SKATE_LIMBS; id++) {
        add_limb(&ragdoll, id);
        if ((id == SKATE_LEFT_UPPER_ARM || id == SKATE_RIGHT_UPPER_ARM) &&
            !skate_is_first_revision(rules))
            limit_shoulder(&ragdoll.joints[ragdoll.joint_count - 1]);
    }
    add_board(&ragdoll, rules);
    return ragdoll;
}

/* At the soles, with +Z the way that the chest faces: on the board, that is sideways. */
static rtk_transform standing_frame(const skate_skater *skater)
{
    if (skater->state == SKATE_ON_FOOT)
        return (rtk_transform){skater->walk.position, rtk_quat_heading(skater->walk.heading)};

    float turn = skate_is_mirrored(skater) ? RTK_PI_F / 2 : -RTK_PI_F / 2;
    return (rtk_transform){
        skater->board.frame.position,
        rtk_quat_multiply(skate_rider_rotation(skater, skate_travel_rotation(skater)),
                          rtk_quat_heading(turn))};
}

static void pose(rtk_body *bodies, const rtk_ragdoll *ragdoll, rtk_transform standing)
{
    bodies[SKATE_PELVIS].frame = (rtk_transform){
        rtk_to_world(standing, skate_limbs[SKATE_PELVIS].center), standing.rotation};
    for (int i = 0; i < ragdoll->joint_count; i++) {
        const rtk_joint *joint = &ragdoll->joints[i];
        rtk_transform bent = {joint->on_parent,
                              rtk_quat_about(RTK_AXIS_X, radians(bends[joint->child].thrown))};
        rtk_transform *child = &bodies[joint->child].frame;
        *child = rtk_compose(bodies[joint->parent].frame, bent);
        child->position = rtk_to_world(*child, rtk_negate(joint->on_child));
    }
}

void skate_begin_bail(skate_skater *skater, const skate_level *level)
{
    rtk_body *bodies = skater->bail.bodies;
    rtk_transform standing = standing_frame(skater);
    rtk_vec3 up = rtk_quat_up(standing.rotation);
    pose(bodies, &level->ragdoll, standing);
    bodies[SKATE_LOOSE_BOARD] = skater->board;

    rtk_body thrown = {.velocity = skater->board.velocity};
    thrown.spin =
        rtk_limit_length(rtk_scale(rtk_cross(up, thrown.velocity), TRIP_SPIN), FASTEST_TRIP);
    for (int id = 0; id < SKATE_LIMBS; id++) {
        rtk_vec3 arm = rtk_sub(bodies[id].frame.position, bodies[SKATE_PELVIS].frame.position);
        bodies[id].velocity = rtk_body_velocity_at(&thrown, arm);
        bodies[id].spin = thrown.spin;
    }

    /* The board's frame never crosses a triangle, nor does the point above a walker's soles. */
    rtk_vec3 in_the_open = skater->state == SKATE_ON_FOOT
                               ? rtk_raise(standing.position, RTK_STEP_HEIGHT)
                               : standing.position;

    /* To bring one of the board's spheres back can take another through the ground. */
    int passes = skate_is_first_revision(&level->rules) ? 1 : UNTANGLING_PASSES;
    for (int pass = 0; pass < passes; pass++)
        rtk_ragdoll_untangle(&level->ragdoll, bodies, &level->map.world, in_the_open);

    bool lost = skater->bail.mishap == SKATE_OUT_OF_WORLD;
    skater->bail.wipeout = lost ? 0 : (uint32_t)level->rules.wipeout_frames;
    skater->bail.countdown = (uint32_t)level->rules.countdown_frames;
    skater->bail.ragdoll = true;
}

rtk_body skate_ragdoll_center(const skate_skater *skater)
{
    const rtk_body *bodies = skater->bail.bodies;
    rtk_vec3 pelvis = bodies[SKATE_PELVIS].frame.position;
    rtk_vec3 moment = RTK_ZERO;
    rtk_vec3 momentum = RTK_ZERO;
    float mass = 0;
    for (int id = 0; id < SKATE_LIMBS; id++) {
        float own = skate_limbs[id].mass;
        moment = rtk_add_scaled(moment, rtk_sub(bodies[id].frame.position, pelvis), own);
        momentum = rtk_add_scaled(momentum, bodies[id].velocity, own);
        mass += own;
    }
    return (rtk_body){.frame = {rtk_add_scaled(pelvis, moment, 1 / mass), RTK_NO_ROTATION},
                      .velocity = rtk_scale(momentum, 1 / mass)};
}

/* An arm is too light to show in the center's speed. */
static bool is_at_rest(const skate_skater *skater, const skate_rules *rules)
{
    for (int id = 0; id < SKATE_LIMBS && !skate_is_first_revision(rules); id++) {
        if (rtk_length(skater->bail.bodies[id].velocity) >= RESTING_LIMB_SPEED)
            return false;
    }
    return rtk_length(skate_ragdoll_center(skater).velocity) < RESTING_SPEED;
}

bool skate_tumble(skate_skater *skater, const skate_level *level)
{
    if (skater->bail.wipeout > 0) {
        bool resting =
            skater->state_age >= SKATE_SHORTEST_WIPEOUT && is_at_rest(skater, &level->rules);
        skater->bail.wipeout = resting ? 0 : skater->bail.wipeout - 1;
    } else if (skater->bail.countdown > 1) {
        skater->bail.countdown--;
    } else {
        skater->bail.countdown = 0;
        return false;
    }

    rtk_ragdoll_step(&level->ragdoll, skater->bail.bodies, &level->map.world, SKATE_FRAME_TIME);
    skater->board = skater->bail.bodies[SKATE_LOOSE_BOARD];
    return true;
}
