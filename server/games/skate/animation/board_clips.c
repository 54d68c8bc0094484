/* On the board, in regular stance: going along +Z, left foot in front, the chest toward -X. */
#include "animation/clips.h"
#include "publication.h"

#define FRONT_FOOT ON_DECK(0.05f, 0.17f, -70)
#define BACK_FOOT ON_DECK(0.06f, -0.25f, -97)

/* To push or to brake, the front foot points ahead, and the back foot is down beside the deck. */
#define STANDING_FOOT ON_DECK(0.01f, 0.10f, -12)
#define BESIDE (-0.19f)
#define ON_GROUND (-0.02f)

static const skate_key_pose upright = {
    .pelvis = {0.05f, 0.92f, -0.02f},
    .hips = {-80, 6, 0},
    .back = {14, 6, 0},
    .head = {48, -4, 0},
    .feet = {FRONT_FOOT, BACK_FOOT},
    .arms = {{8, 18, 20}, {12, 14, 25}},
};

static const skate_key_pose crouched = {
    .pelvis = {0.19f, 0.58f, -0.04f},
    .hips = {-84, 30, 0},
    .back = {10, 18, 0},
    .head = {35, -30, 0},
    .feet = {FRONT_FOOT, BACK_FOOT},
    .arms = {{45, 22, 20}, {40, 22, 25}},
};

static const skate_key_pose push_reach = {
    .pelvis = {-0.03f, 0.86f, 0.04f},
    .hips = {-10, 10, 0},
    .back = {-4, 8, 0},
    .head = {10, -10, 0},
    .feet = {STANDING_FOOT, {{BESIDE, 0.17f, 0.27f}, -6, -8, 0}},
    .arms = {{35, 12, 45}, {-22, 14, 20}},
};

static const skate_key_pose push_plant = {
    .pelvis = {-0.06f, 0.77f, 0.06f},
    .hips = {-10, 18, 0},
    .back = {-4, 12, 0},
    .head = {10, -18, 0},
    .feet = {STANDING_FOOT, {{BESIDE, ON_GROUND, 0.22f}, -6, 0, 0}},
    .arms = {{30, 12, 40}, {-12, 14, 20}},
};

static const skate_key_pose push_drive = {
    .pelvis = {-0.05f, 0.73f, 0.00f},
    .hips = {-20, 26, 0},
    .back = {8, 12, 0},
    .head = {10, -24, 0},
    .feet = {STANDING_FOOT, {{BESIDE, ON_GROUND + 0.04f, -0.42f}, -10, 25, 0}},
    .arms = {{0, 16, 20}, {55, 10, 45}},
};

static const skate_key_pose push_follow_through = {
    .pelvis = {-0.03f, 0.80f, 0.00f},
    .hips = {-24, 30, 0},
    .back = {12, 10, 0},
    .head = {10, -26, 0},
    .feet = {STANDING_FOOT, {{BESIDE, 0.27f, -0.64f}, -10, 75, 0}},
    .arms = {{-12, 18, 20}, {70, 10, 50}},
};

static const skate_key_pose push_recover = {
    .pelvis = {-0.02f, 0.90f, 0.03f},
    .hips = {-16, 14, 0},
    .back = {4, 6, 0},
    .head = {10, -12, 0},
    .feet = {STANDING_FOOT, {{BESIDE, 0.22f, -0.14f}, -8, 35, 0}},
    .arms = {{14, 14, 30}, {20, 12, 30}},
};

static const skate_key_pose dragging = {
    .pelvis = {-0.04f, 0.78f, 0.00f},
    .hips = {-14, 8, 0},
    .back = {4, 4, 0},
    .head = {8, 0, 0},
    .feet = {STANDING_FOOT, {{BESIDE, ON_GROUND, -0.10f}, -6, 0, 0}},
    .arms = {{20, 35, 30}, {15, 40, 30}},
};

static const skate_key_pose popping = {
    .pelvis = {0.07f, 0.90f, -0.08f},
    .hips = {-84, 10, 0},
    .back = {10, 6, 0},
    .head = {30, 14, 0},
    .feet = {FRONT_FOOT, BACK_FOOT},
    .arms = {{35, 85, 30}, {25, 70, 35}},
};

/* The front foot has slid up to the nose, and the knees have come up to the chest. */
static const skate_key_pose tucked = {
    .pelvis = {0.15f, 0.50f, -0.01f},
    .hips = {-84, 26, 0},
    .back = {8, 20, 0},
    .head = {25, 0, 0},
    .feet = {ON_DECK(0.05f, 0.28f, -72), BACK_FOOT},
    .arms = {{30, 100, 25}, {20, 90, 30}},
};

static const skate_key_pose flying = {
    .pelvis = {0.11f, 0.74f, -0.03f},
    .hips = {-84, 18, 0},
    .back = {10, 12, 0},
    .head = {35, 0, 0},
    .feet = {FRONT_FOOT, BACK_FOOT},
    .arms = {{20, 70, 25}, {10, 62, 30}},
};

static const skate_key_pose absorbing = {
    .pelvis = {0.18f, 0.56f, -0.03f},
    .hips = {-84, 32, 0},
    .back = {10, 22, 0},
    .head = {35, -20, 0},
    .feet = {FRONT_FOOT, BACK_FOOT},
    .arms = {{40, 42, 25}, {30, 40, 30}},
};

static const skate_key_pose balancing = {
    .pelvis = {0.11f, 0.76f, -0.05f},
    .hips = {-80, 16, 0},
    .back = {14, 10, 4},
    .head = {45, 8, 0},
    .feet = {FRONT_FOOT, BACK_FOOT},
    .arms = {{10, 88, 15}, {5, 62, 25}},
};

static const skate_key_pose rebalancing = {
    .pelvis = {0.11f, 0.74f, -0.03f},
    .hips = {-80, 18, 0},
    .back = {14, 10, -4},
    .head = {45, 8, 0},
    .feet = {FRONT_FOOT, BACK_FOOT},
    .arms = {{10, 66, 20}, {5, 84, 20}},
};

/* Seen only while the ragdoll takes over. */
static const skate_key_pose flailing = {
    .pelvis = {0.03f, 0.88f, 0.02f},
    .hips = {-80, 10, -8},
    .back = {20, 10, 0},
    .head = {30, 0, 0},
    .feet = {{{0.05f, SKATE_ANKLE_HEIGHT, 0.17f}, -70, 0, 0}, {{0.06f, 0.12f, -0.28f}, -97, 20, 0}},
    .arms = {{50, 60, 40}, {60, 30, 50}},
};

static const skate_motion riding = {KEYS(AT(0, upright)), .looping = true};
static const skate_motion crouching = {KEYS(AT(0, crouched)), .looping = true};
static const skate_motion braking = {KEYS(AT(0, dragging)), .looping = true};
static const skate_motion in_the_air = {KEYS(AT(0, flying)), .looping = true};
static const skate_motion bailing = {KEYS(AT(0, flailing)), .looping = true};

static const skate_motion pushing = {
    KEYS(AT(0, push_recover), AT(0.2f, push_reach), AT(SKATE_FOOT_DOWN, push_plant),
         AT(SKATE_FOOT_UP, push_drive), AT(0.74f, push_follow_through), AT(1, push_recover)),
    .looping = true,
};

static const skate_motion ollie = {
    KEYS(AT(0, crouched), AT(0.2f, popping), AT(0.6f, tucked), AT(1, flying)),
    .looping = false,
};

static const skate_motion landing = {
    KEYS(AT(0, flying), AT(0.28f, absorbing), AT(1, upright)),
    .looping = false,
};

static const skate_motion grinding = {
    KEYS(AT(0, balancing), AT(0.5f, rebalancing), AT(1, balancing)),
    .looping = true,
};

static const skate_motion rising = {KEYS(AT(0, crouched), AT(1, upright)), .looping = false};

#define CARVE 0.7f
#define WOBBLE 0.3f

static const skate_sketch sketches[] = {
    {"ride", &riding, .length = 1},
    {"ride_toes", &riding, .length = 1, .lean.x = -CARVE},
    {"ride_heels", &riding, .length = 1, .lean.x = CARVE},
    {"crouch", &crouching, .length = 1},
    {"crouch_toes", &crouching, .length = 1, .lean.x = -CARVE},
    {"crouch_heels", &crouching, .length = 1, .lean.x = CARVE},
    {"push", &pushing, .length = 0.9f},
    {"brake", &braking, .length = 1},
    {"ollie", &ollie, .length = 0.55f},
    {"air", &in_the_air, .length = 1},
    {"land", &landing, .length = 0.5f},
    {"grind_toes", &grinding, .length = 1.2f, .lean.x = -WOBBLE},
    {"grind_heels", &grinding, .length = 1.2f, .lean.x = WOBBLE},
    {"bail", &bailing, .length = 1},
    {"get_up_on_board", &rising, .length = 0.6f},
};

const skate_sketches skate_board_sketches = {sketches, sizeof sketches / sizeof sketches[0]};
