#include "route.h"

#include <stddef.h>

enum {
    OFF_CHART = 16,  /* how far from a chart a point may be, and still count as on it */
    LANE_INSET = 8,  /* room that a lane keeps from the sides of its leg, if there is any */
    CRUISE_BAND = 8, /* above the cruise line */
    CEILING = 40,    /* the least screen Y on the way to a point: enemies come from above */
};

typedef struct queue {
    int32_t spans[MAX_SPANS];
    int32_t count;
} queue;

static void clear(route *way, const chart *map)
{
    way->map = map;
    for (int32_t i = 0; i < chart_span_count(map); i++)
        way->legs[i].length = NO_WAY;
}

static void arrive_in(route *way, queue *open, int32_t index, int32_t lane)
{
    const span *last = &way->map->spans[index];
    way->legs[index] = (leg){0, way->onward ? -1 : 0, last->left, last->right, lane};
    open->spans[open->count++] = index;
}

/* The leg of a span from which the way leads into a neighbor. */
static leg leg_into(const route *way, const span *from, const span *into, const leg *next)
{
    leg found = {.length = next->length + GRID, .direction = into->row - from->row};
    found.left = greater(from->left, next->left);
    found.right = lesser(from->right, next->right);

    if (found.left > found.right || found.direction == -next->direction) {
        found.left = greater(from->left, into->left);
        found.right = lesser(from->right, into->right);
    }

    int32_t middle = (found.left + found.right) / 2;
    if (way->onward)
        found.lane = middle;
    else if (within(next->lane, found.left, found.right))
        found.lane = next->lane;
    else
        found.lane = clamp(next->lane, lesser(found.left + LANE_INSET, middle),
                           greater(found.right - LANE_INSET, middle));
    return found;
}

static void reach_row(route *way, queue *open, int32_t index, int32_t row)
{
    const chart *map = way->map;
    const span *into = &map->spans[index];
    if (!within(row, 0, CHART_ROWS - 1))
        return;

    for (int32_t i = map->first_span[row]; i < map->first_span[row + 1]; i++) {
        const span *from = &map->spans[i];
        if (way->legs[i].length == NO_WAY && from->left <= into->right &&
            into->left <= from->right) {
            way->legs[i] = leg_into(way, from, into, &way->legs[index]);
            open->spans[open->count++] = i;
        }
    }
}

/* Breadth first, outward from the goal. */
static void flood(route *way, queue *open)
{
    for (int32_t next = 0; next < open->count; next++) {
        int32_t index = open->spans[next];
        int32_t row = way->map->spans[index].row;
        reach_row(way, open, index, row + 1);
        reach_row(way, open, index, row - 1);
    }
}

void route_onward(route *way, const chart *map, uint64_t exits)
{
    queue open;
    open.count = 0;
    clear(way, map);
    way->onward = true;

    for (int32_t i = 0; i < map->first_span[1]; i++) {
        const span *top = &map->spans[i];
        if (terrain_columns(top->left, top->right) & exits)
            arrive_in(way, &open, i, (top->left + top->right) / 2);
    }
    flood(way, &open);
}

void route_to(route *way, const chart *map, point goal)
{
    queue open;
    open.count = 0;
    clear(way, map);
    way->onward = false;
    way->goal = goal;

    int32_t last = chart_span_near(map, goal, OFF_CHART);
    if (last != NO_SPAN)
        arrive_in(way, &open, last, clamp(goal.x, map->spans[last].left, map->spans[last].right));
    flood(way, &open);
}

const leg *route_leg(const route *way, point from)
{
    int32_t index = chart_span_near(way->map, from, OFF_CHART);
    return index == NO_SPAN || way->legs[index].length == NO_WAY ? NULL : &way->legs[index];
}

/* The camera brings the ship onward; to fly faster than that would only take away its view. */
static int32_t climb(const route *way, flight from)
{
    int32_t screen_y = from.at.y - from.scroll;
    if (!way->onward)
        return screen_y > CEILING ? -1 : 0;
    return (screen_y < CRUISE_LINE - CRUISE_BAND) - (screen_y > CRUISE_LINE);
}

static bool is_near_goal(const route *way, point at)
{
    return !way->onward && magnitude(way->goal.x - at.x) <= OFF_CHART + ARRIVAL &&
           magnitude(way->goal.y - at.y) <= OFF_CHART + ARRIVAL;
}

stick route_steer(const route *way, flight from)
{
    point at = from.at;
    if (is_near_goal(way, at))
        return (stick){steer_toward(at.x, way->goal.x), steer_toward(at.y, way->goal.y)};

    int32_t index = chart_span_near(way->map, at, OFF_CHART);
    if (index == NO_SPAN || way->legs[index].length == NO_WAY)
        return (stick){0, 1};

    const leg *now = &way->legs[index];
    int32_t row_y = chart_y(way->map, way->map->spans[index].row);
    stick held = {steer_toward(at.x, now->lane), steer_toward(at.y, row_y)};
    if (held.y == 0 && within(at.x, now->left - ARRIVAL, now->right + ARRIVAL))
        held.y = now->direction < 0 ? climb(way, from) : now->direction;
    return held;
}
