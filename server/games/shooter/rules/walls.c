#include "walls.h"

static uint64_t columns(int32_t left, int32_t right)
{
    int32_t first = clamp(left, 0, SCREEN_WIDTH) / TILE;
    int32_t end = (clamp(right, 0, SCREEN_WIDTH) + TILE - 1) / TILE;
    return (UINT64_C(1) << end) - (UINT64_C(1) << first);
}

static int32_t first_row(const walls *stretch, int32_t top)
{
    return greater(top - stretch->top, 0) / TILE;
}

static int32_t end_row(const walls *stretch, int32_t bottom)
{
    return (clamp(bottom - stretch->top, 0, WALL_ROWS * TILE) + TILE - 1) / TILE;
}

void walls_add(walls *stretch, box area)
{
    int32_t end = end_row(stretch, area.bottom);
    for (int32_t row = first_row(stretch, area.top); row < end; row++)
        stretch->rows[row] |= columns(area.left, area.right);
}

uint64_t walls_between(const walls *stretch, int32_t top, int32_t bottom)
{
    uint64_t found = 0;
    int32_t end = end_row(stretch, bottom);
    for (int32_t row = first_row(stretch, top); row < end; row++)
        found |= stretch->rows[row];
    return found;
}

bool walls_block(const walls *stretch, box area)
{
    if (area.left < 0 || area.right > SCREEN_WIDTH)
        return true;
    return walls_between(stretch, area.top, area.bottom) & columns(area.left, area.right);
}

box walls_enclosure(const walls *stretch, point from, box area)
{
    box room = box_grown(area, (point){SCREEN_WIDTH, SCREEN_WIDTH});
    if (area.top < stretch->top || area.bottom >= stretch->top + WALL_ROWS * TILE)
        return room;

    uint64_t across = columns(area.left, area.right + 1);
    uint64_t upright = UINT64_MAX;
    int32_t end = end_row(stretch, area.bottom + 1);
    for (int32_t row = first_row(stretch, area.top); row < end; row++) {
        int32_t y = stretch->top + row * TILE;
        upright &= stretch->rows[row];
        if ((stretch->rows[row] & across) != across)
            continue;
        if (y < from.y)
            room.top = y + TILE;
        else
            room.bottom = lesser(room.bottom, y);
    }

    uint64_t left = upright & columns(0, from.x);
    uint64_t right = upright & columns(from.x, SCREEN_WIDTH);
    if (left)
        room.left = (64 - __builtin_clzll(left)) * TILE;
    if (right)
        room.right = __builtin_ctzll(right) * TILE;
    return room;
}
