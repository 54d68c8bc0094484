/* Reads a level from CSV, with a row for each thing in it. docs/shooter-levels.md has the format.
 */
#ifndef SHOOTER_FILE_H
#define SHOOTER_FILE_H

#include "stock.h"

#include "bytes/envelope.h"

enum {
    MAX_LEVEL_Y = 30000,
    MAX_WALLS = 256,
    MAX_FIXTURES = 1024,
    MAX_CUES = 1024,
    SHOPS = 2,
};

/* A level, and the tables that it points to. So it must not be moved. */
typedef struct level_file {
    level level;
    box walls[MAX_WALLS];
    fixture fixtures[MAX_FIXTURES + SHOPS];
    cue cues[MAX_CUES];
    wave waves[STOCK_WAVES + MAX_CUES];
    terrain terrain;
} level_file;

/* For a level_file that is zeroed. A refusal names the line, as in "level:14:2: ...". */
bool level_read(level_file *file, const void *csv, size_t size, rtk_refusal *refusal);

#endif
