/* What every level is put together from: the tapes, the waves that fly them, and the two bosses. */
#ifndef SHOOTER_STOCK_H
#define SHOOTER_STOCK_H

#include "level.h"

enum {
    STOCK_TAPES = 10,
    MINION_TAPE = STOCK_TAPES - 1,
    FIRST_ARENA_DEPTH = 368,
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
    STOCK_WAVES,
};

extern const char *const wave_names[STOCK_WAVES];
extern const wave stock_waves[STOCK_WAVES];
extern const tape stock_tapes[STOCK_TAPES];
extern const boss first_boss, final_boss;

#endif
