#include "kind.h"

#include <stddef.h>

enum {
    EIGHTH = TURN / 8,
    ENEMY = TRAIT_BLOCKS | TRAIT_WOUNDED,
    LIMB = TRAIT_BLOCKS | TRAIT_BOSS,
    ORGAN = ENEMY | TRAIT_BOSS,
};

static const gun edge_gun = {
    .timer = {.rate = 8},
    .muzzle = {26, 26},
    .round_count = 1,
    .rounds = {{KIND_SHOT, .heading = EIGHTH, .speed = 4}},
};

static const gun aimed_gun = {
    .timer = {.rate = 4, .reloads = 64},
    .round_count = 1,
    .rounds = {{KIND_SHOT, .aimed = true, .speed = 3}},
};

static const gun slow_aimed_gun = {
    .timer = {.rate = 2, .reloads = 96},
    .round_count = 1,
    .rounds = {{KIND_SHOT, .aimed = true, .speed = 3}},
};

static const gun hatch = {
    .timer = {.rate = 5},
    .muzzle = {12, 0},
    .round_count = 2,
    .rounds = {{.kind = KIND_MINION}, {KIND_SHOT, .aimed = true, .speed = 2}},
};

static const gun compass_burst = {
    .timer = {.rate = 10, .reloads = 48},
    .round_count = 8,
    .rounds =
        {
            {KIND_SHOT, .heading = 0 * EIGHTH, .speed = 6},
            {KIND_SHOT, .heading = 1 * EIGHTH, .speed = 6},
            {KIND_SHOT, .heading = 2 * EIGHTH, .speed = 6},
            {KIND_SHOT, .heading = 3 * EIGHTH, .speed = 6},
            {KIND_SHOT, .heading = 4 * EIGHTH, .speed = 6},
            {KIND_SHOT, .heading = 5 * EIGHTH, .speed = 6},
            {KIND_SHOT, .heading = 6 * EIGHTH, .speed = 6},
            {KIND_SHOT, .heading = 7 * EIGHTH, .speed = 6},
        },
};

static const gun fan = {
    .timer = {.rate = 3, .reloads = 96},
    .muzzle = {0, 12},
    .round_count = 3,
    .rounds =
        {
            {KIND_SHOT, .heading = SOUTH - EIGHTH, .speed = 4},
            {KIND_SHOT, .heading = SOUTH, .speed = 4},
            {KIND_SHOT, .heading = SOUTH + EIGHTH, .speed = 4},
        },
};

const kind_rules kinds[KIND_COUNT] = {
    /* half hull, harm, health, traits, coins, gun */
    [KIND_SHOT] = {{2, 2}, SHOT_HARM, 0, 0, 0, NULL},
    [KIND_SCRIPTED] = {{8, 8}, BODY_HARM, 4, ENEMY, 0, NULL},
    [KIND_GUNSHIP] = {{10, 8}, BODY_HARM, 6, ENEMY, 1, &aimed_gun},
    [KIND_SWARM] = {{5, 5}, BODY_HARM, 1, ENEMY, 0, NULL},
    [KIND_PAIR] = {{9, 8}, BODY_HARM, 8, ENEMY, 1, NULL},
    [KIND_EDGE_GUN] = {{14, 12}, BODY_HARM, 8, ENEMY, 0, &edge_gun},
    [KIND_SPAWNER] = {{12, 12}, BODY_HARM, 8, ENEMY, 1, &hatch},
    [KIND_MINION] = {{5, 5}, BODY_HARM, 2, ENEMY, 0, NULL},
    [KIND_WALL_SHOOTER] = {{8, 8}, BODY_HARM, 6, ENEMY, 0, &aimed_gun},
    [KIND_MINE] = {{7, 7}, BODY_HARM, 10, ENEMY, 0, NULL},

    [KIND_ROOT] = {{8, 8}, BODY_HARM, 0, LIMB, 0, NULL},
    [KIND_SEGMENT] = {{7, 7}, BODY_HARM, 0, LIMB | TRAIT_TURNS, 0, NULL},
    [KIND_MAIN_HEAD] = {{12, 12}, BODY_HARM, 120, ORGAN | TRAIT_GUARDED, 10, NULL},
    [KIND_FACE] = {{8, 14}, BODY_HARM, 0, ORGAN | TRAIT_TURNS, 0, NULL},
    [KIND_FIXED_HEAD] = {{12, 10}, BODY_HARM, 30, ORGAN | TRAIT_GUARD, 0, &slow_aimed_gun},
    [KIND_LINK] = {{5, 5}, BODY_HARM, 0, LIMB | TRAIT_TURNS, 0, NULL},
    [KIND_SECONDARY_HEAD] = {{10, 10}, BODY_HARM, 40, ORGAN | TRAIT_GUARD, 0, &compass_burst},

    [KIND_EYE] = {{12, 10}, BODY_HARM, 100, ORGAN | TRAIT_GUARD | TRAIT_REMAINS, 0, &aimed_gun},
    [KIND_DEAD_EYE] = {{12, 10}, BODY_HARM, 0, LIMB, 0, NULL},
    [KIND_MOUTH] = {{18, 12}, BODY_HARM, 160, ORGAN | TRAIT_GUARDED, 20, &fan},
    [KIND_TONGUE] = {{6, 6}, BODY_HARM, 0, LIMB | TRAIT_COLLAPSES, 0, NULL},
    [KIND_TAIL] = {{9, 9}, BODY_HARM, 0, LIMB | TRAIT_COLLAPSES, 0, NULL},

    [KIND_WINGS] = {{8, 8}, .traits = TRAIT_PICKUP},
    [KIND_SIDE_SHOT] = {{8, 8}, .traits = TRAIT_PICKUP},
    [KIND_REAR_SHOT] = {{8, 8}, .traits = TRAIT_PICKUP},
    [KIND_LASER] = {{8, 8}, .traits = TRAIT_PICKUP},
    [KIND_HEALTH] = {{8, 8}, .traits = TRAIT_PICKUP},
    [KIND_CASH] = {{6, 6}, .traits = TRAIT_PICKUP},
    [KIND_SHOP] = {.half = {24, 16}},
};

/* From lying east and west to standing north and south. The other quarters mirror this one. */
static const point turned_halves[KIND_COUNT][TURN / 4 / SIXTEENTH + 1] = {
    [KIND_SEGMENT] = {{10, 6}, {10, 8}, {9, 9}, {8, 10}, {6, 10}},
    [KIND_LINK] = {{7, 4}, {7, 5}, {6, 6}, {5, 7}, {4, 7}},
    [KIND_FACE] = {{14, 8}, {14, 10}, {12, 12}, {10, 14}, {8, 14}},
};

point kind_turned_half(kind which, int32_t heading)
{
    int32_t sixteenths = (heading + SIXTEENTH / 2) % (TURN / 2) / SIXTEENTH;
    return turned_halves[which][lesser(sixteenths, TURN / 2 / SIXTEENTH - sixteenths)];
}
