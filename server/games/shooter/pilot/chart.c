#include "chart.h"

#include <string.h>

static bool is_current(const chart *map, const walls *around, int32_t radius, int32_t bottom)
{
    return map->radius == radius && map->bottom == bottom && map->walls.top == around->top &&
           memcmp(map->walls.rows, around->rows, sizeof around->rows) == 0;
}

/* Returns the new count of spans. */
static int32_t add_row(chart *map, int32_t row, int32_t count)
{
    int32_t y = chart_y(map, row);
    uint64_t edge = UINT64_C(1) << TILE_COLUMNS;
    uint64_t blocked = walls_between(&map->walls, y - map->radius, y + map->radius) | edge;

    for (int32_t column = 0; column < TILE_COLUMNS;) {
        int32_t end = column + __builtin_ctzll(blocked >> column);
        span free = {row, column * TILE + map->radius, end * TILE - map->radius};
        if (free.left <= free.right)
            map->spans[count++] = free;
        column = end + __builtin_ctzll(~(blocked >> end));
    }
    return count;
}

void chart_draw(chart *map, const walls *around, int32_t radius, int32_t bottom)
{
    bottom &= -GRID;
    if (is_current(map, around, radius, bottom))
        return;

    map->walls = *around;
    map->radius = radius;
    map->bottom = bottom;

    int32_t count = 0;
    for (int32_t row = 0; row < CHART_ROWS; row++) {
        map->first_span[row] = count;
        if (chart_y(map, row) <= bottom)
            count = add_row(map, row, count);
    }
    map->first_span[CHART_ROWS] = count;
}

static int32_t nearest_in_rows(const chart *map, point at, int32_t tolerance, int32_t first_row,
                               int32_t last_row)
{
    int32_t best = NO_SPAN;
    int32_t best_distance = INT32_MAX;
    int32_t end = map->first_span[clamp(last_row + 1, 0, CHART_ROWS)];

    for (int32_t i = map->first_span[clamp(first_row, 0, CHART_ROWS)]; i < end; i++) {
        const span *each = &map->spans[i];
        int32_t across = magnitude(clamp(at.x, each->left, each->right) - at.x);
        int32_t along = magnitude(chart_y(map, each->row) - at.y);
        if (across <= tolerance && along <= tolerance && across + along < best_distance) {
            best = i;
            best_distance = across + along;
        }
    }
    return best;
}

int32_t chart_span_near(const chart *map, point at, int32_t tolerance)
{
    int32_t row = (at.y - map->walls.top + GRID / 2) / GRID;
    int32_t found = nearest_in_rows(map, at, ARRIVAL, row, row);
    if (found != NO_SPAN)
        return found;

    int32_t rows = tolerance / GRID + 1;
    return nearest_in_rows(map, at, tolerance, row - rows, row + rows);
}
