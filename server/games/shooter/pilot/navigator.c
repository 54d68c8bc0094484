#include "navigator.h"

#include <stddef.h>

enum {
    EXTRA_CLEARANCE = 8,
    DETOUR = 48, /* ground that may be given up, and still be "none" */
};

static box lair_of(const body *part, const prediction *future)
{
    if (part->motion == MOTION_SWING)
        return box_plus(box_at(body_position(part)), future->swing.whole);
    return body_hull(part);
}

static void add_bosses(walls *around, const observation *seen, const prediction *future)
{
    for (int32_t i = 0; i < seen->body_count; i++) {
        const body *each = &seen->bodies[i];
        bool stays = each->motion == MOTION_STRAIGHT || each->motion == MOTION_SWING;
        if (stays && kind_has(each->kind, TRAIT_BOSS))
            walls_add(around, lair_of(each, future));
    }
}

static const chart *chart_for(navigator *guide, clearance room)
{
    const walls *around = room == CLEARANCE_WALLS_ONLY ? &guide->walls : &guide->walls_and_bosses;
    int32_t radius = BARE_HULL + (room == CLEARANCE_EXTRA ? EXTRA_CLEARANCE : 0);
    chart_draw(&guide->charts[room], around, radius, guide->bottom);
    return &guide->charts[room];
}

/* With no goal, onward. */
static void plan(navigator *guide, route *way, clearance first, const point *goal)
{
    for (clearance room = first; room < CLEARANCE_COUNT; room++) {
        if (goal)
            route_to(way, chart_for(guide, room), *goal);
        else
            route_onward(way, chart_for(guide, room), guide->exits);
        if (route_leg(way, guide->ship))
            return;
    }
}

/* The walls in sight do not tell a way on from a deep pocket. The level's map does: of all that the
 * ship can reach at the top of the chart, the exits are what lies on a shortest way to the end. */
static uint64_t find_exits(const route *from_ship, const terrain *land)
{
    const chart *map = from_ship->map;
    const berths *row = terrain_row(land, chart_y(map, 0) + GRID);
    uint64_t exits = UINT64_MAX;
    int32_t shortest = INT32_MAX;

    for (int32_t i = 0; row && i < map->first_span[1]; i++) {
        uint64_t columns = terrain_columns(map->spans[i].left, map->spans[i].right);
        for (int32_t slot = 0; slot < MAX_RUNS && from_ship->legs[i].length != NO_WAY; slot++) {
            int32_t length = from_ship->legs[i].length + row[slot].to_go;
            if (!(row[slot].columns & columns) || row[slot].to_go == CUT_OFF || length > shortest)
                continue;
            exits = length < shortest ? row[slot].columns : exits | row[slot].columns;
            shortest = length;
        }
    }
    return exits;
}

void navigator_survey(navigator *guide, const observation *seen, const prediction *future)
{
    guide->revision = seen->revision;
    guide->walls = seen->walls;
    guide->walls_and_bosses = seen->walls;
    add_bosses(&guide->walls_and_bosses, seen, future);
    guide->bottom = seen->camera.most_scroll + BOTTOM_EDGE;
    guide->ship = seen->ship.flight.at;

    plan(guide, &guide->from_ship, CLEARANCE_BARE, &guide->ship);
    guide->exits = seen->revision == REVISION_FIRST ? UINT64_MAX
                                                    : find_exits(&guide->from_ship, seen->terrain);
    plan(guide, &guide->onward, CLEARANCE_EXTRA, NULL);
}

int32_t navigator_distance(const navigator *guide, point to)
{
    int32_t index = chart_span_near(guide->from_ship.map, to, ARRIVAL);
    return index == NO_SPAN ? NO_WAY : guide->from_ship.legs[index].length;
}

bool navigator_is_on_the_way(const navigator *guide, point to)
{
    const leg *here = route_leg(&guide->onward, guide->ship);
    const leg *there = route_leg(&guide->onward, to);
    int32_t distance = navigator_distance(guide, to);
    if (!here || !there || distance == NO_WAY || here->direction > 0)
        return false;

    /* A ship that went for something just inside a dead end would turn back as it entered. */
    if (there->direction > 0 && guide->revision > REVISION_FIRST)
        return false;
    return distance + there->length <= here->length + 2 * DETOUR;
}

const route *navigator_route_to(navigator *guide, point goal)
{
    plan(guide, &guide->to_point, CLEARANCE_EXTRA, &goal);
    return &guide->to_point;
}
