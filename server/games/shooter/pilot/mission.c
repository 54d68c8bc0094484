#include "mission.h"

#include "station.h"

enum {
    BOSS_RANGE = 512, /* below the camera */
    LEAST_PICKUP_Y = 8,
    PICKUP_LEAD = 4, /* frames */
    BACK_OUT_DISTANCE = 64,
};

static const order shopping_list[] = {ORDER_SIDE, ORDER_WINGS, ORDER_LASER, ORDER_REPAIR};

typedef struct outlook {
    const navigator *guide;
    const observation *seen;
    const prediction *future;
} outlook;

/* A mission, and how late it comes among the others. */
typedef struct option {
    mission mission;
    int32_t tier;
    int32_t cost;
} option;

enum tier {
    TIER_PICKUP,
    TIER_SHOP,
    TIER_FIXED,
    TIER_MOVING,
    TIER_NONE
};

bool mission_refuses(kind pickup)
{
    return pickup == KIND_REAR_SHOT;
}

static option errand(const outlook *view, int32_t index, goal purpose, enum tier tier)
{
    const observation *seen = view->seen;
    const track *path = &view->future->tracks[index];
    option none = {.tier = TIER_NONE};
    if (path->end == 0)
        return none;

    point at = track_position(path, PICKUP_LEAD);
    at.x = clamp(at.x, BARE_HULL, SCREEN_WIDTH - BARE_HULL);
    int32_t distance = navigator_distance(view->guide, at);
    if (distance == NO_WAY || at.y < seen->camera.least_scroll + LEAST_PICKUP_Y)
        return none;

    if (purpose == GOAL_PICKUP && !seen->camera.arena) {
        int32_t screen_y = at.y - seen->ship.flight.scroll;
        if (!within(screen_y, LEAST_PICKUP_Y, BOTTOM_EDGE) ||
            !navigator_is_on_the_way(view->guide, at))
            return none;
    }
    return (option){{.goal = purpose, .target = path->id, .at = at},
                    tier,
                    distance + magnitude(at.x - seen->ship.flight.at.x)};
}

/* In an arena a boss's head counts although it is off the screen. Elsewhere, only guns ahead do. */
static bool is_worth_attacking(const observation *seen, int32_t index)
{
    const body *it = &seen->bodies[index];
    if (body_wounded_by(it, seen->bodies, seen->body_count) != it)
        return false;
    if (seen->camera.arena)
        return kind_has(it->kind, TRAIT_BOSS) &&
               body_position(it).y <= seen->ship.flight.scroll + BOSS_RANGE;
    return kinds[it->kind].gun && station_is_ahead(seen, index);
}

static option attack(const outlook *view, int32_t index)
{
    const track *path = &view->future->tracks[index];
    if (!path->modeled)
        return (option){{.pathless = true}, .tier = TIER_NONE};

    station found;
    if (path->end == 0 || !station_find(view->guide, view->seen, view->future, index, &found))
        return (option){.tier = TIER_NONE};

    bool on_chain = view->seen->bodies[index].parent != 0;
    return (option){{GOAL_STATION, path->id, found.at, found.weapon, false},
                    on_chain ? TIER_MOVING : TIER_FIXED,
                    found.cost};
}

static option option_for(const outlook *view, int32_t index)
{
    kind which = view->seen->bodies[index].kind;
    if (which == KIND_SHOP)
        return errand(view, index, GOAL_SHOP, TIER_SHOP);
    if (kind_has(which, TRAIT_PICKUP) && !mission_refuses(which) &&
        ship_can_use(&view->seen->ship, which))
        return errand(view, index, GOAL_PICKUP, TIER_PICKUP);
    if (is_worth_attacking(view->seen, index))
        return attack(view, index);
    return (option){.tier = TIER_NONE};
}

/* The target in hand is kept against any other of its tier. */
static mission best_mission(const mission_memory *memory, const outlook *view)
{
    option best = {{.goal = GOAL_PROGRESS}, .tier = TIER_NONE};
    bool pathless = false;

    for (int32_t i = 0; i < view->seen->body_count; i++) {
        uint32_t id = view->seen->bodies[i].id;
        if (memory->shun_frames > 0 && id == memory->shunned)
            continue;

        option each = option_for(view, i);
        pathless |= each.mission.pathless;
        if (id == memory->target)
            each.cost = -1;
        if (each.tier < best.tier ||
            (each.tier == best.tier && each.tier != TIER_NONE && each.cost < best.cost))
            best = each;
    }
    best.mission.pathless = pathless;
    return best.mission;
}

static int32_t boss_health(const observation *seen)
{
    int32_t sum = 0;
    for (int32_t i = 0; i < seen->body_count; i++) {
        if (kind_has(seen->bodies[i].kind, TRAIT_BOSS))
            sum += seen->bodies[i].health;
    }
    return sum;
}

static void watch_headway(mission_memory *memory, const observation *seen)
{
    int32_t health = boss_health(seen);
    bool headway = seen->walls.top != memory->sight || health != memory->health;
    memory->sight = seen->walls.top;
    memory->health = health;

    memory->stalled_frames = headway ? 0 : memory->stalled_frames + 1;
    memory->shun_frames = greater(memory->shun_frames - 1, 0);
    memory->back_out_frames = greater(memory->back_out_frames - 1, 0);

    if (memory->stalled_frames >= PATIENCE) {
        memory->stalled_frames = 0;
        memory->back_out_frames = BACK_OUT_FRAMES;
        memory->shunned = memory->target;
        memory->shun_frames = SHUN_FRAMES;
    }
}

static mission back_out(const observation *seen)
{
    point at = seen->ship.flight.at;
    at.y = lesser(at.y + BACK_OUT_DISTANCE, seen->camera.most_scroll + BOTTOM_EDGE);
    return (mission){.goal = GOAL_BACK_OUT, .at = at};
}

mission mission_choose(mission_memory *memory, const navigator *guide, const observation *seen,
                       const prediction *future)
{
    outlook view = {guide, seen, future};
    watch_headway(memory, seen);

    mission chosen = memory->back_out_frames > 0 ? back_out(seen) : best_mission(memory, &view);
    memory->target = chosen.target;
    return chosen;
}

order mission_order(const observation *seen)
{
    bool at_shop = false;
    for (int32_t i = 0; i < seen->body_count; i++) {
        const body *each = &seen->bodies[i];
        at_shop |= each->kind == KIND_SHOP &&
                   box_overlaps(body_hull(each), ship_hull(seen->ship.flight.at));
    }
    if (!at_shop)
        return ORDER_NONE;

    for (int32_t i = 0; i < (int32_t)(sizeof shopping_list / sizeof shopping_list[0]); i++) {
        if (ship_can_buy(&seen->ship, shopping_list[i]))
            return shopping_list[i];
    }
    return ORDER_LEAVE;
}
