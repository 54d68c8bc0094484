#include "level.h"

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

static const tape tapes[] = {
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

enum wave_name {
    WEAVERS,
    LOOPERS,
    HOOKS,
    SLALOMERS,
    GUNSHIPS,
    CLIMBERS,
    SWEEPERS,
    COILERS,
    PAIRS,
    ESCORT,
};

static const wave waves[] = {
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

/* The top of each arena. */
enum {
    FIRST_ARENA = 2720,
    FINAL_ARENA = 240
};

static const box walls[] = {
    /* The entry. The ship starts in the pocket on the right, whose way out lies behind it. */
    {176, 6496, 208, 6920},
    {208, 6496, 320, 6544},
    {0, 6240, 48, 6480},
    {272, 6080, 320, 6400},

    /* Two doglegs. */
    {0, 5760, 192, 5808},
    {128, 5584, 320, 5632},
    {0, 5200, 40, 5480},
    {280, 5200, 320, 5480},
    {112, 4960, 320, 5008},
    {0, 4800, 208, 4848},

    /* An island, then a narrow bend each way. */
    {128, 4400, 192, 4640},
    {0, 4136, 72, 4176},
    {128, 4136, 320, 4176},
    {0, 4040, 192, 4080},
    {248, 4040, 320, 4080},
    {0, 3600, 64, 3880},
    {256, 3600, 320, 3880},
    {0, 3440, 136, 3472},
    {168, 3440, 320, 3472},

    /* The first boss's trunk. */
    {136, FIRST_ARENA + 192, 184, FIRST_ARENA + 368},

    /* The corridor. */
    {0, 1920, 64, 2320},
    {256, 1920, 320, 2320},
    {0, 1600, 112, 1920},
    {288, 1600, 320, 1920},
    {0, 1280, 32, 1600},
    {208, 1200, 320, 1520},
    {0, 880, 80, 1120},
    {240, 880, 320, 1120},
    {0, 600, 48, 880},
    {272, 600, 320, 880},
};

static const fixture fixtures[] = {
    /* Y, X, kind */
    {6700, 204, KIND_WALL_SHOOTER}, {6660, 316, KIND_WALL_SHOOTER}, {6536, 264, KIND_WALL_SHOOTER},
    {6500, 96, KIND_WINGS},         {6400, 44, KIND_SPAWNER},       {6280, 276, KIND_WALL_SHOOTER},
    {6160, 14, KIND_EDGE_GUN},      {6100, 160, KIND_CASH},         {6020, 306, KIND_EDGE_GUN},
    {5940, 14, KIND_EDGE_GUN},

    {5800, 150, KIND_WALL_SHOOTER}, {5700, 160, KIND_CASH},         {5624, 170, KIND_WALL_SHOOTER},
    {5420, 284, KIND_SPAWNER},      {5360, 120, KIND_MINE},         {5300, 36, KIND_SPAWNER},
    {5260, 200, KIND_MINE},         {5140, 160, KIND_SIDE_SHOT},    {5080, 306, KIND_EDGE_GUN},
    {5000, 150, KIND_WALL_SHOOTER}, {4840, 170, KIND_WALL_SHOOTER}, {4720, 14, KIND_EDGE_GUN},
    {4680, 306, KIND_EDGE_GUN},     {4560, 132, KIND_WALL_SHOOTER}, {4480, 188, KIND_WALL_SHOOTER},
    {4320, 100, KIND_REAR_SHOT},    {4260, 220, KIND_HEALTH},       {4168, 200, KIND_WALL_SHOOTER},
    {3940, 160, KIND_CASH},         {3820, 60, KIND_SPAWNER},       {3740, 160, KIND_MINE},
    {3680, 260, KIND_SPAWNER},      {3560, 14, KIND_EDGE_GUN},      {3464, 240, KIND_WALL_SHOOTER},
    {3340, 160, KIND_HEALTH},

    {2560, 160, KIND_SHOP},

    {2260, 60, KIND_WALL_SHOOTER},  {2180, 260, KIND_WALL_SHOOTER}, {2080, 60, KIND_SPAWNER},
    {1980, 306, KIND_EDGE_GUN},     {1860, 108, KIND_WALL_SHOOTER}, {1780, 210, KIND_MINE},
    {1700, 292, KIND_SPAWNER},      {1620, 14, KIND_EDGE_GUN},      {1560, 150, KIND_LASER},
    {1460, 212, KIND_WALL_SHOOTER}, {1380, 28, KIND_SPAWNER},       {1260, 212, KIND_WALL_SHOOTER},
    {1160, 160, KIND_REAR_SHOT},    {1060, 76, KIND_WALL_SHOOTER},  {980, 244, KIND_WALL_SHOOTER},
    {860, 14, KIND_EDGE_GUN},       {800, 306, KIND_EDGE_GUN},      {740, 130, KIND_MINE},
    {680, 276, KIND_SPAWNER},       {560, 160, KIND_HEALTH},

    {80, 160, KIND_SHOP},
};

static const cue cues[] = {
    {6640, WEAVERS},   {6500, SLALOMERS}, {6380, LOOPERS},   {6260, CLIMBERS},  {6140, HOOKS},
    {6020, PAIRS},     {5900, COILERS},

    {5760, GUNSHIPS},  {5620, WEAVERS},   {5480, SWEEPERS},  {5360, SLALOMERS}, {5240, LOOPERS},
    {5100, HOOKS},     {4960, PAIRS},     {4820, CLIMBERS},  {4700, COILERS},   {4580, GUNSHIPS},
    {4460, SWEEPERS},  {4340, LOOPERS},   {4200, SLALOMERS}, {4040, PAIRS},     {3880, HOOKS},
    {3760, CLIMBERS},  {3640, COILERS},   {3500, WEAVERS},   {3320, SWEEPERS},

    {2380, SLALOMERS}, {2260, GUNSHIPS},  {2140, CLIMBERS},  {2020, LOOPERS},   {1900, HOOKS},
    {1780, PAIRS},     {1660, SWEEPERS},  {1540, COILERS},   {1420, WEAVERS},   {1300, GUNSHIPS},
    {1180, SLALOMERS}, {1060, CLIMBERS},  {940, HOOKS},      {820, LOOPERS},    {700, SWEEPERS},
    {580, COILERS},
};

enum {
    MAIN_HEAD = 4,
    SECONDARY_HEAD = 19,
    MOUTH = 0
};

static const boss_part first_boss[] = {
    {KIND_ROOT, MOTION_SWING, {160, 368}, MAIN_HEAD},
    {KIND_SEGMENT, MOTION_LINK, .owner = MAIN_HEAD},
    {KIND_SEGMENT, MOTION_LINK, .owner = MAIN_HEAD},
    {KIND_SEGMENT, MOTION_LINK, .owner = MAIN_HEAD},
    [MAIN_HEAD] = {KIND_MAIN_HEAD, MOTION_LINK, .owner = MAIN_HEAD},
    {KIND_FACE, MOTION_COPY, .owner = MAIN_HEAD},

    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {124, 280}, 6},
    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {196, 280}, 7},
    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {124, 216}, 8},
    {KIND_FIXED_HEAD, MOTION_STRAIGHT, {196, 216}, 9},

    {KIND_ROOT, MOTION_SWAY, {160, 8}, SECONDARY_HEAD},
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

static const boss_part final_boss[] = {
    [MOUTH] = {KIND_MOUTH, MOTION_BOB, {160, 40}, MOUTH},
    {KIND_EYE, MOTION_BOB, {112, 28}, 1},
    {KIND_EYE, MOTION_BOB, {208, 28}, 2},

    {KIND_TONGUE, MOTION_LASH, {160, 44}, MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TONGUE, MOTION_LINK, .owner = MOUTH},
    {KIND_TAIL, MOTION_LINK, .owner = MOUTH},
};

const level the_level = {
    .height = 7072,
    .stages =
        {
            /* task, start, end, entrance, patrol */
            [STAGE_ENTRY] = {TASK_TRAVEL, 6752, 5840, {264, 150}, .patrol = GUNSHIPS},
            [STAGE_BENDS] = {TASK_TRAVEL, 5840, FIRST_ARENA + 368, {160, 150}, .patrol = GUNSHIPS},
            [STAGE_FIRST_BOSS] = {TASK_BOSS,
                                  FIRST_ARENA + 368,
                                  FIRST_ARENA,
                                  {160, 176},
                                  ESCORT,
                                  first_boss,
                                  COUNT(first_boss)},
            [STAGE_FIRST_SHOP] = {TASK_SHOP, FIRST_ARENA, 2480, {160, 150}, .patrol = GUNSHIPS},
            [STAGE_CORRIDOR] = {TASK_TRAVEL, 2480, FINAL_ARENA, {160, 150}, .patrol = GUNSHIPS},
            [STAGE_FINAL_BOSS] = {TASK_BOSS,
                                  FINAL_ARENA,
                                  FINAL_ARENA,
                                  {160, 176},
                                  ESCORT,
                                  final_boss,
                                  COUNT(final_boss)},
            [STAGE_LAST_SHOP] = {TASK_SHOP, FINAL_ARENA, 0, {160, 150}, .patrol = GUNSHIPS},
        },
    .walls = walls,
    .wall_count = COUNT(walls),
    .fixtures = fixtures,
    .fixture_count = COUNT(fixtures),
    .cues = cues,
    .cue_count = COUNT(cues),
    .waves = waves,
    .wave_count = COUNT(waves),
    .tapes = tapes,
    .tape_count = COUNT(tapes),
    .minion_tape = HATCH,
};
