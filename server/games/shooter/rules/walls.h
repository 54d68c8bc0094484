/* A stretch of the level's walls, as tiles. Walls stop the ship and nothing else. */
#ifndef SHOOTER_WALLS_H
#define SHOOTER_WALLS_H

#include "geometry.h"

enum {
    TILE = 8,
    TILE_COLUMNS = SCREEN_WIDTH / TILE,
    WALL_ROWS = 96,
};

typedef struct walls {
    int32_t top;              /* Y of the first row: a multiple of TILE */
    uint64_t rows[WALL_ROWS]; /* bit N is the tile in column N */
} walls;

/* Fills every tile of the stretch that an area touches. */
void walls_add(walls *stretch, box area);

/* The columns that have a wall anywhere between two heights. Past the stretch there are none. */
uint64_t walls_between(const walls *stretch, int32_t top, int32_t bottom);

/* Whether an area touches a wall or juts out at a side of the screen. */
bool walls_block(const walls *stretch, box area);

/* The room around a free point of an area, up to the nearest walls that run right through the area:
 * nothing gets past those without leaving it. Where there is none, the room ends far outside. */
box walls_enclosure(const walls *stretch, point from, box area);

#endif
