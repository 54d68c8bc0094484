#include "motion/board.h"

#include "map/surface.h"
#include "motion/landing.h"
#include "motion/obstacles.h"
#include "motion/rider.h"

#define WHEELS RTK_BUNDLE
#define HALF_TRACK 0.09f /* m */

/* A wheel feels for the ground along a ray that starts above the deck. */
#define RAY_LIFT 0.08f      /* m */
#define HOVER 0.08f         /* m that the wheels may lift before it counts as air */
#define STEEPEST_TREAD 0.5f /* cosine between a surface and the deck's top */
#define GRIP 1.1f           /* of the wheels, across */
#define WALL_STEERING 10.0f /* rad/s for each radian that a wall has turned the path */
#define AIR_DRAG 0.004f     /* 1/m */
#define FASTEST 50.0f       /* m/s */
#define FASTEST_SPIN 25.0f  /* rad/s */
#define SOLVER_PASSES 3

/* The deck and the rider's feet, as one capsule. */
#define DECK_RADIUS 0.11f
#define DECK_LIFT 0.08f
#define DECK_HALF_LENGTH (SKATE_DECK_LENGTH / 2 - DECK_RADIUS)
#define UNDERSIDE 0.7f /* cosine between a contact's normal and the deck's top */
#define SCRAPE_FRICTION 0.3f

#define MOST_CONSTRAINTS (WHEELS + 2 * SKATE_MOST_OBSTACLES)

/* The rider stands over the trucks and the wheels, so the mass is taken to sit there. A blow to one
 * wheel is then hardly felt at the others, and the solver needs few passes. */
static const rtk_vec3 turnability = {1 / (SKATE_HALF_WHEELBASE * SKATE_HALF_WHEELBASE),
                                     1 / (SKATE_HALF_WHEELBASE * SKATE_HALF_WHEELBASE),
                                     1 / (HALF_TRACK * HALF_TRACK)};

static const rtk_vec3 wheel_mounts[WHEELS] = {
    {HALF_TRACK, 0, SKATE_HALF_WHEELBASE},
    {-HALF_TRACK, 0, -SKATE_HALF_WHEELBASE},
    {-HALF_TRACK, 0, SKATE_HALF_WHEELBASE},
    {HALF_TRACK, 0, -SKATE_HALF_WHEELBASE},
};

enum part {
    WHEEL,
    BELLY, /* the deck's underside */
    NOSE,  /* any other part of the deck */
    RIDER
};

typedef struct touch {
    enum part part;
    uint8_t category;
    float gap;
    float blow;
} touch;

typedef struct contacts {
    rtk_constraint constraints[MOST_CONSTRAINTS];
    touch touches[MOST_CONSTRAINTS];
    int count;
} contacts;

/* What the solved contacts come to. */
typedef struct support {
    float load;   /* the impulse on the wheels */
    float scrape; /* on the belly */
    bool walled;
    int near_wheels;
    rtk_vec3 normal; /* of the ground, where there is any */
    uint8_t category;
    enum skate_mishap mishap;
} support;

static void add_contact(contacts *found, const rtk_body *board, rtk_vec3 arm, rtk_vec3 normal,
                        float speed, touch how)
{
    found->constraints[found->count] = rtk_constrain(board, turnability, arm, normal);
    found->constraints[found->count].speed = speed;
    found->touches[found->count++] = how;
}

static void find_wheel_contacts(contacts *found, const rtk_body *board, const skate_step *step)
{
    rtk_vec3 up = rtk_quat_up(board->frame.rotation);
    float reach = HOVER + rtk_maxf(-rtk_dot(board->velocity, up), 0) * step->time;
    rtk_vec3 arms[WHEELS];
    rtk_segment rays[WHEELS];
    for (int i = 0; i < WHEELS; i++) {
        arms[i] = rtk_rotate(board->frame.rotation, wheel_mounts[i]);
        rtk_vec3 mount = rtk_add(board->frame.position, arms[i]);
        rays[i] = (rtk_segment){rtk_add_scaled(mount, up, RAY_LIFT),
                                rtk_add_scaled(mount, up, -(SKATE_DECK_HEIGHT + reach))};
    }

    rtk_hit hits[WHEELS];
    bool touching[WHEELS];
    rtk_mesh_cast_bundle(step->near, rays, hits, touching);
    for (int i = 0; i < WHEELS; i++) {
        float alignment = touching[i] ? rtk_dot(hits[i].normal, up) : 0;
        if (alignment < STEEPEST_TREAD)
            continue;

        float gap = (hits[i].distance - RAY_LIFT - SKATE_DECK_HEIGHT) * alignment;
        add_contact(found, board, arms[i], hits[i].normal, skate_allowed_speed(gap, step->time),
                    (touch){WHEEL, hits[i].category, gap, 0});
    }
}

static rtk_capsule deck_shape(const rtk_body *board)
{
    return (rtk_capsule){{rtk_to_world(board->frame, (rtk_vec3){0, DECK_LIFT, -DECK_HALF_LENGTH}),
                          rtk_to_world(board->frame, (rtk_vec3){0, DECK_LIFT, DECK_HALF_LENGTH})},
                         DECK_RADIUS};
}

/* Only the belly's contacts turn the board. The rider's legs take the twist out of the others. */
static void find_body_contacts(contacts *found, const rtk_body *board, const skate_step *step,
                               rtk_capsule shape, enum part part)
{
    skate_obstacle obstacles[SKATE_MOST_OBSTACLES];
    int count = skate_find_obstacles(step, shape, board->velocity, obstacles);
    rtk_vec3 up = rtk_quat_up(board->frame.rotation);
    for (int i = 0; i < count; i++) {
        const rtk_contact *contact = &obstacles[i].contact;
        bool belly = part == NOSE && rtk_dot(contact->normal, up) > UNDERSIDE;
        rtk_vec3 arm = belly ? rtk_sub(contact->point, board->frame.position) : RTK_ZERO;
        add_contact(
            found, board, arm, contact->normal,
            obstacles[i].drift + skate_allowed_speed(contact->gap, step->time),
            (touch){belly ? BELLY : part, contact->category, contact->gap, obstacles[i].blow});
    }
}

static enum skate_mishap mishap_of(touch how, rtk_vec3 normal, const skate_rules *rules)
{
    if (how.part == WHEEL || how.part == BELLY)
        return rtk_surface_of(how.category).excluded ? SKATE_EXCLUDED_SURFACE : SKATE_NO_MISHAP;
    if (how.blow > rules->hard_hit_speed)
        return SKATE_HARD_HIT;
    return how.part == RIDER && normal.y > UNDERSIDE ? SKATE_BAD_LANDING : SKATE_NO_MISHAP;
}

static support sum_up(const contacts *found, const skate_rules *rules)
{
    support total = {0};
    for (int i = 0; i < found->count; i++) {
        touch how = found->touches[i];
        const rtk_constraint *constraint = &found->constraints[i];
        bool pressed = constraint->impulse > 0;
        bool near_wheel = how.part == WHEEL && (pressed || how.gap < HOVER);

        if (near_wheel || (pressed && how.part == BELLY)) {
            total.normal = rtk_add(total.normal, constraint->direction);
            total.category = total.mishap ? total.category : how.category;
        }
        total.near_wheels += near_wheel;
        total.load += how.part == WHEEL ? constraint->impulse : 0;
        total.scrape += how.part == BELLY ? constraint->impulse : 0;
        total.walled |= pressed && (how.part == NOSE || how.part == RIDER);
        if (pressed && !total.mishap)
            total.mishap = mishap_of(how, constraint->direction, rules);
    }
    total.normal = rtk_normalize(total.normal, RTK_AXIS_Y);
    return total;
}

/* Leaning steers the trucks, each of which grips as far as its share of the load allows. */
static void carve(skate_skater *skater, const support *ground)
{
    rtk_body *board = &skater->board;
    rtk_vec3 nose = rtk_quat_forward(board->frame.rotation);
    rtk_vec3 across = rtk_normalize(rtk_cross(ground->normal, nose), RTK_AXIS_X);
    float speed = rtk_dot(board->velocity, nose);
    float rate = skate_turn_rate(skater->lean, fabsf(speed));
    float grip = GRIP * ground->load / 2;

    if (ground->walled && fabsf(speed) > 1) {
        /* Glancing off a wall, the rider brings the board round to the new path. */
        float turned = rtk_clampf(rtk_dot(board->velocity, across) / speed, -1, 1);
        float change = WALL_STEERING * turned - rtk_dot(board->spin, ground->normal);
        board->spin = rtk_add_scaled(board->spin, ground->normal, change);
        return;
    }

    rtk_constraint trucks[2];
    for (int i = 0; i < 2; i++) {
        float offset = i ? -SKATE_HALF_WHEELBASE : SKATE_HALF_WHEELBASE;
        trucks[i] = rtk_constrain(board, turnability, rtk_scale(nose, offset), across);
        trucks[i].speed = rate * offset;
        trucks[i].least = -grip;
        trucks[i].most = grip;
    }
    rtk_solve_constraints(board, trucks, 2, 1);
}

static void scrape(rtk_body *board, const support *ground)
{
    rtk_vec3 slide = rtk_reject(board->velocity, ground->normal);
    board->velocity =
        rtk_sub(board->velocity, rtk_limit_length(slide, SCRAPE_FRICTION * ground->scrape));
}

float skate_move_board(skate_skater *skater, const skate_step *step)
{
    rtk_body *board = &skater->board;
    board->velocity = skate_fade_vector(rtk_limit_length(board->velocity, FASTEST));
    board->spin = skate_fade_vector(rtk_limit_length(board->spin, FASTEST_SPIN));

    rtk_vec3 from = board->frame.position;
    rtk_body_advance(board, step->time);

    rtk_hit wall;
    if (!rtk_mesh_stop_short(step->near, from, &board->frame.position, &wall))
        return 0;

    float lost = -rtk_dot(board->velocity, wall.normal);
    board->velocity = rtk_reject(board->velocity, wall.normal);
    return lost;
}

static enum skate_state land(skate_skater *skater, rtk_vec3 velocity, const support *ground,
                             const skate_rules *rules)
{
    switch (skate_judge_landing(skater->board.frame.rotation, velocity, ground->normal,
                                rules->hard_landing_speed)) {
    case SKATE_CLEAN_LANDING:
        return SKATE_RIDING;
    case SKATE_RUN_OUT:
        return SKATE_ON_FOOT;
    default:
        return skate_suffer(skater, SKATE_BAD_LANDING);
    }
}

static enum skate_state next_state(skate_skater *skater, rtk_vec3 velocity, const support *ground,
                                   const skate_rules *rules)
{
    bool pressed = ground->load > 0 || ground->scrape > 0;
    if (pressed)
        skater->category = ground->category;
    if (ground->mishap)
        return skate_suffer(skater, ground->mishap);
    if (skater->state == SKATE_AIR)
        return pressed ? land(skater, velocity, ground, rules) : SKATE_AIR;
    return pressed || ground->near_wheels > 0 ? SKATE_RIDING : SKATE_AIR;
}

static void ride(skate_skater *skater, const skate_step *step, const support *ground)
{
    if (ground->load > 0)
        carve(skater, ground);
    if (ground->scrape > 0)
        scrape(&skater->board, ground);
    if (ground->load > 0 || ground->scrape > 0)
        skate_propel(skater, step);

    /* With wheels over an edge, the rider holds the board up rather than let it tip. */
    skater->aim_up = ground->normal;
    skater->overhanging = ground->near_wheels < WHEELS;
}

enum skate_state skate_roll(skate_skater *skater, const skate_step *step)
{
    const skate_rules *rules = &step->level->rules;
    rtk_body *board = &skater->board;
    float drag = AIR_DRAG * rtk_length(board->velocity) * step->time;
    board->velocity = rtk_raise(rtk_scale(board->velocity, 1 - drag), -RTK_GRAVITY * step->time);
    if (skater->state == SKATE_AIR)
        skate_fly(skater, step);
    else if (skater->overhanging)
        skate_balance(skater, step);

    contacts found;
    found.count = 0;
    find_wheel_contacts(&found, board, step);
    find_body_contacts(&found, board, step, deck_shape(board), NOSE);
    find_body_contacts(&found, board, step, skate_rider_shape(skater), RIDER);

    rtk_body unchecked = *board;
    rtk_solve_constraints(board, found.constraints, found.count, SOLVER_PASSES);
    support ground = sum_up(&found, rules);

    enum skate_state next = next_state(skater, unchecked.velocity, &ground, rules);
    if (next == SKATE_BAIL || next == SKATE_ON_FOOT) {
        *board = unchecked;
        return next;
    }
    if (next == SKATE_RIDING)
        ride(skater, step, &ground);
    else if (skater->state == SKATE_RIDING)
        skate_take_off(skater);

    if (skate_move_board(skater, step) > rules->hard_hit_speed)
        return skate_suffer(skater, SKATE_HARD_HIT);
    return next;
}
