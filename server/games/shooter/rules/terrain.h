/* A whole level's walls as a map of distances: how far the top is from each place. It tells a way
 * on from a dead end, however deep. */
#ifndef SHOOTER_TERRAIN_H
#define SHOOTER_TERRAIN_H

#include "walls.h"

enum {
    MAX_LEVEL_HEIGHT = 30400, /* a fine Y must fit 32 bits, with room to spare */
    TERRAIN_ROWS = MAX_LEVEL_HEIGHT / TILE,
    BERTH_TILES = 3, /* a berth is the smallest square of tiles that holds the ship */
    MAX_RUNS = TILE_COLUMNS / (BERTH_TILES + 1),
    CUT_OFF = -1,
};

/* A run of free berths side by side. A berth has the row and the column of its top left tile. */
typedef struct berths {
    uint64_t columns; /* 0 if this slot is empty */
    int32_t to_go;    /* the vertical distance of the shortest way to the top, or CUT_OFF */
} berths;

typedef struct terrain {
    int32_t row_count;
    berths runs[TERRAIN_ROWS][MAX_RUNS]; /* from the left */
} terrain;

/* For a terrain that is zeroed. The walls are on the grid of tiles. */
void terrain_survey(terrain *land, const box *blocks, int32_t block_count, int32_t height);

/* The columns of the berths whose centers lie between two X, both included. */
uint64_t terrain_columns(int32_t left, int32_t right);

/* The MAX_RUNS runs of the berths that are nearest to a Y, or NULL outside the level. */
const berths *terrain_row(const terrain *land, int32_t y);

/* Whether a ship that is clear of the walls has a way from here to the top. */
bool terrain_leads_on(const terrain *land, point at);

/* The center of the berth nearest to a point, in its row and on a shortest way to the top. Such a
 * way must pass that row. */
point terrain_nearest_on_the_way(const terrain *land, point at);

/* The least Y of all the space around a place that does not lead on. It spoils the distances. */
int32_t terrain_explore_dead_end(terrain *land, point from);

#endif
