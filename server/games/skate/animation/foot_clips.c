/* On foot, facing +Z. Every gait begins as the left foot comes down, so that they blend in step. */
#include "animation/clips.h"

#define FLAT SKATE_ANKLE_HEIGHT

static const skate_key_pose standing = {
    .pelvis = {0, 0.97f, 0},
    .feet = {{{0.11f, FLAT, 0}, 8, 0, 1}, {{-0.11f, FLAT, 0}, -8, 0, 1}},
    .arms = {{0, 7, 10}, {0, 7, 10}},
};

static const skate_key_pose walk_stride = {
    .pelvis = {0, 0.91f, 0},
    .hips = {-6, 2, 0},
    .back = {10, 2, 0},
    .head = {-4, 0, 0},
    .feet = {{{0.09f, FLAT, 0.31f}, 4, -15, 1}, {{-0.09f, 0.14f, -0.36f}, -4, 30, 1}},
    .arms = {{-22, 7, 12}, {22, 7, 28}},
};

static const skate_key_pose walk_pass = {
    .pelvis = {0.02f, 0.97f, 0},
    .hips = {0, 2, 0},
    .back = {0, 2, 0},
    .feet = {{{0.09f, FLAT, 0}, 4, 0, 1}, {{-0.09f, 0.19f, -0.04f}, -4, 22, 0}},
    .arms = {{0, 7, 16}, {0, 7, 16}},
};

static const skate_key_pose run_strike = {
    .pelvis = {0, 0.92f, 0},
    .hips = {-6, 8, 0},
    .back = {14, 4, 0},
    .head = {-8, -8, 0},
    .feet = {{{0.07f, FLAT, 0.28f}, 3, 0, 1}, {{-0.08f, 0.46f, -0.50f}, -3, 85, 0}},
    .arms = {{-32, 10, 80}, {32, 8, 95}},
};

static const skate_key_pose run_support = {
    .pelvis = {0.01f, 0.87f, 0},
    .hips = {0, 10, 0},
    .back = {0, 5, 0},
    .head = {0, -10, 0},
    .feet = {{{0.07f, FLAT, -0.08f}, 3, 0, 1}, {{-0.08f, 0.40f, -0.14f}, -3, 60, 0}},
    .arms = {{0, 10, 85}, {0, 10, 85}},
};

static const skate_key_pose run_leap = {
    .pelvis = {0, 0.97f, 0},
    .hips = {8, 9, 0},
    .back = {-16, 4, 0},
    .head = {8, -8, 0},
    .feet = {{{0.07f, 0.23f, -0.48f}, 3, 60, 0}, {{-0.08f, 0.34f, 0.28f}, -3, 10, 0}},
    .arms = {{40, 8, 100}, {-40, 10, 75}},
};

/* Running out: the body is ahead of the feet, and the arms are out for the fall. */
static const skate_key_pose stumble_catch = {
    .pelvis = {0, 0.84f, 0},
    .hips = {-6, 26, 0},
    .back = {12, 16, 6},
    .head = {-6, -28, 0},
    .feet = {{{0.12f, FLAT, 0.34f}, 8, 0, 1}, {{-0.10f, 0.36f, -0.56f}, -6, 80, 0}},
    .arms = {{10, 55, 25}, {95, 30, 30}},
};

static const skate_key_pose stumble_support = {
    .pelvis = {0.03f, 0.79f, 0},
    .hips = {0, 30, 0},
    .back = {0, 18, 0},
    .head = {0, -32, 0},
    .feet = {{{0.12f, FLAT, -0.14f}, 8, 0, 1}, {{-0.10f, 0.30f, -0.08f}, -6, 45, 0}},
    .arms = {{60, 50, 30}, {55, 50, 30}},
};

static const skate_key_pose on_all_fours = {
    .pelvis = {0, 0.47f, -0.22f},
    .hips = {0, 62, 0},
    .back = {0, 22, 0},
    .head = {0, -30, 0},
    .feet = {{{0.11f, FLAT, 0}, 8, 0, 1}, {{-0.11f, 0.14f, -0.60f}, -4, 70, 0}},
    .arms = {{88, 10, 25}, {88, 10, 25}},
};

static const skate_key_pose kneeling = {
    .pelvis = {0, 0.56f, -0.25f},
    .hips = {0, 24, 0},
    .back = {0, 14, 0},
    .head = {0, -16, 0},
    .feet = {{{0.11f, FLAT, 0}, 8, 0, 1}, {{-0.11f, 0.14f, -0.60f}, -4, 70, 0}},
    .arms = {{35, 8, 45}, {25, 16, 20}},
};

static const skate_key_pose straightening = {
    .pelvis = {0.02f, 0.84f, -0.08f},
    .hips = {0, 20, 0},
    .back = {0, 10, 0},
    .head = {0, -14, 0},
    .feet = {{{0.11f, FLAT, 0}, 8, 0, 1}, {{-0.11f, 0.20f, -0.30f}, -6, 45, 0}},
    .arms = {{15, 10, 35}, {20, 12, 20}},
};

static const skate_motion stand = {KEYS(AT(0, standing)), .looping = true};

static const skate_motion walk = {
    KEYS(AT(0, walk_stride), AT(0.25f, walk_pass), SWAPPED_AT(0.5f, walk_stride),
         SWAPPED_AT(0.75f, walk_pass), AT(1, walk_stride)),
    .looping = true,
};

static const skate_motion run = {
    KEYS(AT(0, run_strike), AT(0.16f, run_support), AT(0.34f, run_leap),
         SWAPPED_AT(0.5f, run_strike), SWAPPED_AT(0.66f, run_support), SWAPPED_AT(0.84f, run_leap),
         AT(1, run_strike)),
    .looping = true,
};

static const skate_motion stumble = {
    KEYS(AT(0, stumble_catch), AT(0.25f, stumble_support), SWAPPED_AT(0.5f, stumble_catch),
         SWAPPED_AT(0.75f, stumble_support), AT(1, stumble_catch)),
    .looping = true,
};

static const skate_motion get_up = {
    KEYS(AT(0, on_all_fours), AT(0.35f, kneeling), AT(0.7f, straightening), AT(1, standing)),
    .looping = false,
};

#define STAGGER 0.8f

static const skate_sketch sketches[] = {
    {"stand", &stand, .length = 1},
    {"walk", &walk, .length = 0.95f},
    {"run", &run, .length = 0.62f},
    {"run_out_ahead", &stumble, .length = 0.5f},
    {"run_out_left", &stumble, .length = 0.5f, .lean.x = STAGGER},
    {"run_out_right", &stumble, .length = 0.5f, .lean.x = -STAGGER},
    {"get_up", &get_up, .length = 1},
};

const skate_sketches skate_foot_sketches = {sketches, sizeof sketches / sizeof sketches[0]};
