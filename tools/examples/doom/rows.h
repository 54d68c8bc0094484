/* What is published besides Doom's own structs. `retick fields` makes the tables for all. */
#include "d_main.h"
#include "doomstat.h"
#include "g_game.h"
#include "p_local.h"

struct world {
    int rng, time, map;
    gamestate_t state;
};

struct object {
    mobj_t;
    uint32_t id, state_number;
    fixed_t position[2];
};

struct line {
    fixed_t ends[6];
    boolean two_sided;
};
