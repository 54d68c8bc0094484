/* Where the ship's center may be: the free spans of each row of a grid. */
#ifndef SHOOTER_CHART_H
#define SHOOTER_CHART_H

#include "flight.h"

enum {
    GRID = 4,
    ARRIVAL = GRID / 2,              /* on each axis: what rounding to the grid may cost */
    BARE_HULL = SHIP_HALF + ARRIVAL, /* so a ship that has arrived is clear of the walls */
    CHART_ROWS = WALL_ROWS * TILE / GRID,
    MAX_SPANS = CHART_ROWS * SCREEN_WIDTH / (2 * BARE_HULL + TILE),
    NO_SPAN = -1,
};

typedef struct span {
    int32_t row;
    int32_t left, right; /* both included */
} span;

typedef struct chart {
    walls walls; /* these three are what it was drawn from */
    int32_t radius;
    int32_t bottom;

    int32_t first_span[CHART_ROWS + 1]; /* of each row */
    span spans[MAX_SPANS];
} chart;

/* Charts the places down to `bottom` that are at least `radius` from a wall on one axis. That is
 * BARE_HULL or more. A chart starts zeroed, and is only drawn again when something has changed. */
void chart_draw(chart *map, const walls *around, int32_t radius, int32_t bottom);

static inline int32_t chart_y(const chart *map, int32_t row)
{
    return map->walls.top + row * GRID;
}

static inline int32_t chart_span_count(const chart *map)
{
    return map->first_span[CHART_ROWS];
}

/* The span that is nearest to a point and within a tolerance on each axis, or NO_SPAN. */
int32_t chart_span_near(const chart *map, point at, int32_t tolerance);

#endif
