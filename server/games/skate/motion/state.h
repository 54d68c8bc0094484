/* The physics' working state, shared by its ways of moving: board.h, grind.h, walk.h and bail.h.
 * Everyone else reads the publication. */
#ifndef SKATE_MOTION_STATE_H
#define SKATE_MOTION_STATE_H

#include "input.h"
#include "level.h"
#include "map/survey.h"
#include "publication.h"

#define SKATE_LOOSE_BOARD SKATE_LIMBS /* its place among a bail's bodies */
#define SKATE_BAIL_BODIES (SKATE_LIMBS + 1)

enum skate_mishap {
    SKATE_NO_MISHAP,
    SKATE_ON_PURPOSE,
    SKATE_BAD_LANDING,
    SKATE_HARD_HIT,
    SKATE_EXCLUDED_SURFACE,
    SKATE_OUT_OF_WORLD,
    SKATE_LONG_FALL,
    SKATE_MISHAPS
};
#define SKATE_MISHAP_LABELS \
    "none|command|bad_landing|hard_hit|excluded_surface|out_of_world|long_fall"

/* Plain data. */
typedef struct skate_skater {
    uint8_t state;
    uint32_t state_age;
    uint8_t stance;
    bool riding_switch;
    bool reversed;
    uint8_t category;
    float riding_heading;

    /* The rider's weight rests on the board, so this one body stands for both. */
    rtk_body board;
    float lean;
    float crouch;
    uint32_t wind_up; /* frames for which the ollie has been held */
    bool parked;      /* keeps a foot down until the controls are first used */
    bool overhanging; /* some wheels have no ground */
    rtk_vec3 aim_up;  /* where the rider is turning the deck's top in the air */

    struct {
        uint32_t frame; /* of its cycle, from 1; 0 when the next may begin */
        bool broken_off;
    } stroke;

    struct {
        uint32_t left; /* frames for which the deck pitches under the rider */
        rtk_vec3 up;   /* the rider's, all that time */
    } ollie;

    struct {
        uint32_t edge;
        bool backward;    /* from the edge's end to its start */
        float along;      /* m from where it is entered */
        rtk_vec3 settle;  /* what is left of the way from where it was caught */
        uint32_t lockout; /* frames until another is accepted */
    } grind;

    struct {
        rtk_vec3 position; /* of the soles */
        rtk_vec3 velocity;
        float heading;
        bool grounded;
        bool running_out;
        uint8_t categories[2];
    } walk;

    struct {
        uint8_t mishap;
        uint32_t wipeout; /* frames left; the countdown runs after it */
        uint32_t countdown;
        bool ragdoll;
        rtk_body bodies[SKATE_BAIL_BODIES];
    } bail;

    uint8_t teleport;
    uint8_t request;
    bool was_on_foot; /* when the teleport began */
    uint16_t destination;
    skate_reply reply;

    rtk_vec3 acceleration;
    uint32_t bump_lockout;

    /* What happened in this frame. */
    struct {
        bool pushed, braked, popped, bumped, edge_contact, corrected;
    } felt;
} skate_skater;

/* One substep, in which nothing moves further than SKATE_LONGEST_MOVE. */
typedef struct skate_step {
    const skate_level *level;
    const rtk_mesh *near; /* the map's triangles, for queries within SKATE_REACH of the board */
    skate_controls controls;
    uint32_t frame;
    float time;
} skate_step;

#define SKATE_LONGEST_MOVE 0.15f /* m */
#define SKATE_REACH 2.0f         /* m */

/* A way of moving returns the state that comes next. For a bail, it returns this. */
static inline enum skate_state skate_suffer(skate_skater *skater, enum skate_mishap mishap)
{
    skater->bail.mishap = mishap;
    return SKATE_BAIL;
}

/* What dies away is cut off before it gets subnormal, which is slow and never stops changing. */
static inline float skate_fade(float value)
{
    return fabsf(value) < 1e-6f ? 0 : value;
}

static inline rtk_vec3 skate_fade_vector(rtk_vec3 v)
{
    return (rtk_vec3){skate_fade(v.x), skate_fade(v.y), skate_fade(v.z)};
}

static inline bool skate_is_mirrored(const skate_skater *skater)
{
    return (skater->stance == SKATE_GOOFY) != skater->riding_switch;
}

/* The board's frame, with +Z the way that the skater is going. */
static inline rtk_quat skate_travel_rotation(const skate_skater *skater)
{
    rtk_quat rotation = skater->board.frame.rotation;
    return skater->reversed ? rtk_quat_turn_around(rotation) : rotation;
}

#endif
