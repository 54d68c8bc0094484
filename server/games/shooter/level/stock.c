#include "stock.h"

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/* Speeds are in quarters of a pixel a frame, and turns in 256ths of a circle a frame. */
#define FACE(heading)                      \
    {                                      \
        OPERATION_FACE, .angle = (heading) \
    }
#define CURVE(frames, speed, turn) SPIRAL(frames, speed, turn, 0)
#define SPIRAL(frames, speed, turn, growth)                                                    \
    {                                                                                          \
        OPERATION_CURVE, (frames), (speed)*STEP_PIXEL / 4, (turn)*TURN / 256, .bend = (growth) \
    }
#define REPEAT(instructions, times)                       \
    {                                                     \
        OPERATION_REPEAT, (times), .back = (instructions) \
    }

enum {
    EIGHTH = TURN / 8
};

enum tape_name {
    WEAVE,
    LOOP,
    HOOK,
    SLALOM,
    HOVER,
    CLIMB,
    SWEEP,
    COIL,
    GLIDE,
    HATCH
};

_Static_assert((int)HATCH == (int)MINION_TAPE, "minions leave by the hatch");

const tape stock_tapes[STOCK_TAPES] = {
    [WEAVE] = {false, {FACE(SOUTH - EIGHTH), CURVE(16, 8, 4), CURVE(16, 8, -4), REPEAT(2, 6)}},
    [LOOP] = {false, {FACE(SOUTH), CURVE(24, 10, 0), CURVE(51, 12, -5), CURVE(20, 12, -1)}},
    [HOOK] = {true, {FACE(SOUTH), CURVE(46, 14, 0), CURVE(32, 14, -4), CURVE(12, 14, 1)}},
    [SLALOM] = {false, {FACE(EIGHTH / 2), CURVE(16, 14, 6), CURVE(16, 14, -6), REPEAT(2, 4)}},
    [HOVER] = {true, {FACE(SOUTH), CURVE(34, 8, 0), FACE(EAST), CURVE(80, 5, 0), CURVE(16, 8, -4)}},
    [CLIMB] = {true, {FACE(NORTH + EIGHTH / 2), CURVE(16, 9, -2), CURVE(16, 9, 2), REPEAT(2, 4)}},
    [SWEEP] = {false, {FACE(NORTH), CURVE(20, 13, 0), CURVE(16, 13, 3), CURVE(30, 13, -2)}},
    [COIL] = {false, {FACE(SOUTH), CURVE(12, 12, 0), SPIRAL(60, 12, 0, -36), CURVE(8, 12, 0)}},
    [GLIDE] = {false, {FACE(SOUTH - EIGHTH / 2), CURVE(32, 5, 1), CURVE(32, 5, -1), REPEAT(2, 2)}},
    [HATCH] = {false, {FACE(EAST), CURVE(16, 8, 0), SPIRAL(36, 9, 0, 20)}},
};

const char *const wave_names[STOCK_WAVES] = {"weavers",  "loopers",  "hooks",    "slalomers",
                                             "gunships", "climbers", "sweepers", "coilers",
                                             "pairs",    "escort"};

const wave stock_waves[STOCK_WAVES] = {
    /* kind, tape, count, interval, least and most X, from behind */
    [WEAVERS] = {KIND_SCRIPTED, WEAVE, 5, 14, 60, 160, false},
    [LOOPERS] = {KIND_SCRIPTED, LOOP, 5, 10, 50, 150, false},
    [HOOKS] = {KIND_SWARM, HOOK, 8, 6, 40, 150, false},
    [SLALOMERS] = {KIND_SWARM, SLALOM, 10, 5, 60, 160, false},
    [GUNSHIPS] = {KIND_GUNSHIP, HOVER, 2, 36, 40, 120, false},
    [CLIMBERS] = {KIND_SCRIPTED, CLIMB, 4, 14, 70, 160, true},
    [SWEEPERS] = {KIND_SWARM, SWEEP, 7, 6, 30, 130, true},
    [COILERS] = {KIND_SWARM, COIL, 9, 6, 70, 160, false},
    [PAIRS] = {KIND_PAIR, GLIDE, 3, 36, 70, 160, false},
    [ESCORT] = {KIND_SWARM, HOOK, 5, 6, 30, 160, false},
};

enum {
    MAIN_HEAD = 4,
    SECONDARY_HEAD = 19,
    MOUTH = 0
};

static const boss_part first_parts[] = {
    {KIND_ROOT, MOTION_SWING, {0, 368}, MAIN_HEAD},
    {KIND_SEGMENT, MOTION_LINK, .owner = MAIN_HEAD},
    {KIND_SEGMENT, MOTION_LINK, .owner = MAIN_HEAD},
    {KIND_SEGMENT, MOTION_LINK, .owner = MAIN_HEAD},
    [MAIN_HEAD] = {KIND_MAIN_HEAD, MOTION_LINK, .owner = MAIN_HEAD},
    {KIND_FACE, MOTION_COPY, .owner = MAIN_HEAD},

    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {-36, 280}, 6},
    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {36, 280}, 7},
    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {-36, 216}, 8},
    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {36, 216}, 9},

    {KIND_ROOT, MOTION_SWAY, {0, 8}, SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    {KIND_LINK, MOTION_LINK, .owner = SECONDARY_HEAD},
    [SECONDARY_HEAD] = {KIND_SECONDARY_HEAD, MOTION_LINK, .owner = SECONDARY_HEAD},
};

static const boss_part final_parts[] = {
    [MOUTH] = {KIND_MOUTH, MOTION_BOB, {0, 40}, MOUTH},
    {KIND_EYE, MOTION_BOB, {-48, 28}, 1},
    {KIND_EYE, MOTION_BOB, {48, 28}, 2},

    {KIND_TONGUE, MOTION_LASH, {0, 44}, MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TAIL, MOTION_LINK, .owner = MOUTH},
};

const boss first_boss = {first_parts, COUNT(first_parts), FIRST_ARENA_DEPTH};
const boss final_boss = {final_parts, COUNT(final_parts), 0};
