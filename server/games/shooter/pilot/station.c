#include "station.h"

enum {
    LEAST_SCREEN_Y = -16,
    MOST_SCREEN_Y = 144,
    LEAST_LEAD = 32,   /* of a target over the ship */
    RANK_COST = 24,    /* of each less favored standoff, and of a barrel off the center */
    OFF_CENTER = 8,    /* an aim that still meets every part of a boss */
    LOWEST_LINE = 152, /* of a station on a screen that drifts, so as not to hold it up */
};

/* From the muzzle to the target, best first. */
static const int32_t standoffs[] = {88, 112, 64, 40};

typedef struct search {
    const navigator *guide;
    const observation *seen;
    const track *path;
    const body *target;
    int32_t miss; /* how far beside the target's middle to aim */
} search;

bool station_is_ahead(const observation *seen, int32_t target)
{
    flight player = seen->ship.flight;
    const body *it = &seen->bodies[target];
    return within(body_position(it).y - player.scroll, LEAST_SCREEN_Y, MOST_SCREEN_Y) &&
           body_hull(it).bottom <= player.at.y - LEAST_LEAD;
}

static bool fires_forward(const barrel *mount)
{
    return mount->velocity.y < 0;
}

/* Only what stays put counts: the rest will move out of the way. */
static bool is_line_blocked(const search *task, point muzzle, point aim, point half)
{
    box line = box_grown(box_union(box_at(muzzle), box_at(aim)), half);
    for (int32_t i = 0; i < task->seen->body_count; i++) {
        const body *each = &task->seen->bodies[i];
        bool stays = each->motion == MOTION_STRAIGHT || each->motion == MOTION_BOB;
        if (stays && each != task->target && kind_has(each->kind, TRAIT_BOSS) &&
            box_overlaps(body_hull(each), line))
            return true;
    }
    return false;
}

static int32_t lowest_station(const observation *seen)
{
    if (seen->camera.arena)
        return seen->camera.most_scroll + BOTTOM_EDGE - ARRIVAL;
    return seen->ship.flight.scroll + LOWEST_LINE;
}

/* Leads the target to where it will be when the bolt gets there. */
static bool place_station(const search *task, const barrel *mount, int32_t standoff, station *found)
{
    const observation *seen = task->seen;
    int32_t frames = standoff / point_distance(mount->velocity, (point){0});
    point aim = point_plus(track_position(task->path, frames), (point){task->miss, 0});
    point at = {aim.x - mount->offset.x - mount->velocity.x * frames,
                aim.y - mount->offset.y - mount->velocity.y * frames};

    if (fires_forward(mount)) {
        /* A swinging head's lair is no place to stay, so its station is as far back as can be. */
        if (seen->camera.arena && navigator_distance(task->guide, at) == NO_WAY &&
            kind_has(task->target->kind, TRAIT_GUARDED))
            at.y = lowest_station(seen);
        at.y = lesser(at.y, lowest_station(seen));
        if (at.y < aim.y + LEAST_LEAD)
            return false;
    } else if (at.y < seen->camera.least_scroll + TOP_EDGE) {
        return false;
    }

    int32_t distance = navigator_distance(task->guide, at);
    point muzzle = point_plus(at, mount->offset);
    if (distance == NO_WAY || is_line_blocked(task, muzzle, aim, weapons[found->weapon].half))
        return false;
    if (!seen->camera.arena && !navigator_is_on_the_way(task->guide, at))
        return false;

    found->at = at;
    found->cost = distance + magnitude(at.x - seen->ship.flight.at.x);
    return true;
}

static void try_barrel(const search *task, weapon which, const barrel *mount, station *best)
{
    for (int32_t rank = 0; rank < (int32_t)(sizeof standoffs / sizeof standoffs[0]); rank++) {
        station tried = {.weapon = which};
        if (!place_station(task, mount, standoffs[rank], &tried))
            continue;

        tried.cost += (rank + (mount->offset.x != 0)) * RANK_COST;
        if (tried.cost < best->cost)
            *best = tried;
        return;
    }
}

static bool try_every_barrel(const search *task, station *best)
{
    const observation *seen = task->seen;
    for (weapon each = 0; each < WEAPON_COUNT; each++) {
        if (!arsenal_has(&seen->ship.arsenal, each))
            continue;
        for (int32_t i = 0; i < weapons[each].barrel_count; i++) {
            const barrel *mount = &weapons[each].barrels[i];
            bool fires_sideways = mount->velocity.x != 0;
            if (fires_forward(mount) || (fires_sideways && seen->camera.arena))
                try_barrel(task, each, mount, best);
        }
    }
    return best->cost < INT32_MAX;
}

bool station_find(const navigator *guide, const observation *seen, const prediction *future,
                  int32_t target, station *best)
{
    static const int32_t misses[] = {0, -OFF_CENTER, OFF_CENTER};
    search task = {guide, seen, &future->tracks[target], &seen->bodies[target], 0};
    best->cost = INT32_MAX;

    /* A boss must be shot even if a wall stands in line with its middle. */
    bool insists = seen->camera.arena && seen->revision > REVISION_FIRST;
    for (int32_t i = 0; i < (insists ? 3 : 1); i++) {
        task.miss = misses[i];
        if (try_every_barrel(&task, best))
            return true;
    }
    return false;
}

int32_t station_nearest_lane(const observation *seen, const track *target)
{
    point at = seen->ship.flight.at;
    int32_t range = at.y - track_position(target, 0).y;
    int32_t best = INT32_MAX / 2;

    for (weapon each = 0; each < WEAPON_COUNT; each++) {
        for (int32_t i = 0; i < weapons[each].barrel_count; i++) {
            const barrel *mount = &weapons[each].barrels[i];
            if (!arsenal_has(&seen->ship.arsenal, each) || !fires_forward(mount))
                continue;

            int32_t lane = track_position(target, range / -mount->velocity.y).x - mount->offset.x;
            if (magnitude(lane - at.x) < magnitude(best - at.x))
                best = lane;
        }
    }
    return best;
}
