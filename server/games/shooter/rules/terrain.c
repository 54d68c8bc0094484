#include "terrain.h"

#include "flight.h"

#include <assert.h>
#include <stddef.h>

enum {
    BERTH_HALF = BERTH_TILES * TILE / 2,
    BERTH_COLUMNS = TILE_COLUMNS - BERTH_TILES + 1,
};

_Static_assert(2 * SHIP_HALF > (BERTH_TILES - 1) * TILE && 2 * SHIP_HALF <= BERTH_TILES * TILE,
               "the ship fits a berth, and touches every tile of one wherever it is");
_Static_assert(TERRAIN_ROWS *MAX_RUNS <= UINT16_MAX, "a queue's entry can name every run");

typedef struct queue {
    uint16_t runs[TERRAIN_ROWS * MAX_RUNS]; /* row * MAX_RUNS + slot */
    int32_t count;
} queue;

static uint64_t free_berths(const box *blocks, int32_t block_count, int32_t row)
{
    box strip = {0, row * TILE, SCREEN_WIDTH, (row + BERTH_TILES) * TILE};
    uint64_t free = terrain_columns(0, SCREEN_WIDTH);
    for (int32_t i = 0; i < block_count; i++) {
        if (box_overlaps(strip, blocks[i]))
            free &=
                ~terrain_columns(blocks[i].left - BERTH_HALF + 1, blocks[i].right + BERTH_HALF - 1);
    }
    return free;
}

static void split_into_runs(berths *row, uint64_t free)
{
    for (int32_t slot = 0; free != 0; slot++) {
        /* Adding the lowest bit carries through the lowest run, and clears it. */
        uint64_t rest = free & (free + (free & -free));
        row[slot] = (berths){free ^ rest, CUT_OFF};
        free = rest;
    }
}

static void reach_row(terrain *land, queue *open, int32_t row, uint64_t columns, int32_t to_go)
{
    if (!within(row, 0, land->row_count - 1))
        return;

    for (int32_t slot = 0; slot < MAX_RUNS; slot++) {
        berths *each = &land->runs[row][slot];
        if ((each->columns & columns) && each->to_go == CUT_OFF) {
            each->to_go = to_go;
            open->runs[open->count++] = (uint16_t)(row * MAX_RUNS + slot);
        }
    }
}

/* Breadth first, from the runs in the queue. */
static void flood(terrain *land, queue *open)
{
    for (int32_t next = 0; next < open->count; next++) {
        int32_t row = open->runs[next] / MAX_RUNS;
        berths from = land->runs[row][open->runs[next] % MAX_RUNS];
        reach_row(land, open, row + 1, from.columns, from.to_go + TILE);
        reach_row(land, open, row - 1, from.columns, from.to_go + TILE);
    }
}

void terrain_survey(terrain *land, const box *blocks, int32_t block_count, int32_t height)
{
    assert(height <= MAX_LEVEL_HEIGHT);
    land->row_count = height / TILE;
    for (int32_t row = 0; row < land->row_count; row++)
        split_into_runs(land->runs[row], free_berths(blocks, block_count, row));

    queue open;
    open.count = 0;
    reach_row(land, &open, 0, UINT64_MAX, 0);
    flood(land, &open);
}

uint64_t terrain_columns(int32_t left, int32_t right)
{
    int32_t first = clamp((left - BERTH_HALF + TILE - 1) / TILE, 0, BERTH_COLUMNS);
    int32_t end = clamp((right - BERTH_HALF + TILE) / TILE, first, BERTH_COLUMNS);
    return (UINT64_C(1) << end) - (UINT64_C(1) << first);
}

/* That of the top left tile which the ship touches. */
static int32_t berth_index(int32_t coordinate)
{
    return (coordinate - SHIP_HALF) / TILE;
}

const berths *terrain_row(const terrain *land, int32_t y)
{
    return y >= SHIP_HALF && berth_index(y) < land->row_count ? land->runs[berth_index(y)] : NULL;
}

bool terrain_leads_on(const terrain *land, point at)
{
    const berths *row = terrain_row(land, at.y);
    for (int32_t slot = 0; row && slot < MAX_RUNS; slot++) {
        if (row[slot].columns >> berth_index(at.x) & 1)
            return row[slot].to_go != CUT_OFF;
    }
    return false;
}

point terrain_nearest_on_the_way(const terrain *land, point at)
{
    const berths *row = terrain_row(land, at.y);
    point best = {0, berth_index(at.y) * TILE + BERTH_HALF};
    int32_t least_to_go = INT32_MAX;
    assert(row);

    for (int32_t slot = 0; slot < MAX_RUNS && row[slot].columns != 0; slot++) {
        berths each = row[slot];
        int32_t first = __builtin_ctzll(each.columns);
        int32_t last = first + __builtin_popcountll(each.columns) - 1;
        int32_t x = clamp(at.x, first * TILE + BERTH_HALF, last * TILE + BERTH_HALF);
        bool nearer = each.to_go == least_to_go && magnitude(x - at.x) < magnitude(best.x - at.x);
        if (each.to_go != CUT_OFF && (each.to_go < least_to_go || nearer)) {
            best.x = x;
            least_to_go = each.to_go;
        }
    }
    assert(least_to_go < INT32_MAX);
    return best;
}

int32_t terrain_explore_dead_end(terrain *land, point from)
{
    queue open;
    open.count = 0;
    reach_row(land, &open, berth_index(from.y), UINT64_C(1) << berth_index(from.x), 0);
    flood(land, &open);

    int32_t top = from.y;
    for (int32_t i = 0; i < open.count; i++)
        top = lesser(top, open.runs[i] / MAX_RUNS * TILE);
    return top;
}
