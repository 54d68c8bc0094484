#include "evaluation.h"

#include "mission.h"

#include <string.h>

/* Costs are in pixels off the wished path, for a frame. */
enum {
    COMFORT = 6, /* pixels between the ship and any bounds */
    CLOSENESS_COST = 8,
    REFUSED_COST = 2000,
    CONTACT_COST = 1000000,
    MAX_DEPTH = 10,
    LEAST_DELAY = 2, /* so that a graze now does not outweigh a deep contact just after it */
    CERTAINTY = 4,   /* a contact at a known place counts this many times one with an envelope */
    WOUND_WORTH = 100,
    KILL_WORTH = 300,
};

static box with_comfort(box hull)
{
    return box_grown(hull, (point){COMFORT, COMFORT});
}

/* Whatever can do harm is a threat, so a new kind of enemy cannot be forgotten here. */
static void list_threats(evaluator *judge, const prediction *future)
{
    box near[MAX_HORIZON];
    for (int32_t ahead = 0; ahead < judge->horizon; ahead++) {
        near[ahead] = with_comfort(box_grown(future->reach[ahead], (point){SHIP_HALF, SHIP_HALF}));
        judge->threat_count[ahead] = 0;
    }

    for (int32_t i = 0; i < future->track_count; i++) {
        const track *it = &future->tracks[i];
        if (kinds[it->kind].harm == 0 && !mission_refuses(it->kind))
            continue;

        int32_t end = lesser(it->end, judge->horizon);
        for (int32_t ahead = it->first; ahead < end; ahead++) {
            if (box_overlaps(it->bounds[ahead], near[ahead]) && track_is_solid(it, ahead))
                judge->threats[ahead][judge->threat_count[ahead]++] = (int16_t)i;
        }
    }
}

void evaluator_prepare(evaluator *judge, const observation *seen, const prediction *future,
                       const route *way, int32_t horizon)
{
    battlefield_survey(&judge->field, seen, future, horizon);
    judge->way = way;
    judge->horizon = horizon;
    list_threats(judge, future);

    flight now = seen->ship.flight;
    for (int32_t ahead = 0; ahead < horizon; ahead++) {
        now = fly(now, route_steer(way, now), &seen->walls, seen->camera);
        judge->wished[ahead] = now;
    }
}

static void fight_until(evaluator *judge, int32_t frames)
{
    if (!judge->fighting)
        combat_begin(&judge->fight, &judge->field);
    judge->fighting = true;
    combat_fight(&judge->fight, judge->path, frames);
}

/* The fight is the dearest part, so it is only fought as far as a threat makes it matter. */
static bool is_shot_down(evaluator *judge, int32_t index, int32_t ahead)
{
    if (!battlefield_may_remove(&judge->field, index))
        return false;

    const track *it = &judge->field.future->tracks[index];
    fight_until(judge, it->source == NO_TRACK ? ahead : it->first);
    return combat_removes(&judge->fight, index, ahead);
}

/* A track's bounds hold every move of the ship. On one path, far less is left of them. */
static box bounds_on_path(evaluator *judge, int32_t index, int32_t ahead)
{
    const prediction *future = judge->field.future;
    const track *it = &future->tracks[index];
    if (!it->round || !it->round->aimed)
        return track_narrowed(future, it, it->bounds[ahead], ahead, judge->path[ahead].scroll);

    int32_t frames = lesser(ahead, it->last_birth) + 1;
    if (judge->aimed_until[index] != frames) {
        judge->aimed_until[index] = frames;
        judge->launches[index] =
            rounds_aimed_along(future, judge->field.seen, it, judge->path, frames);
    }
    return rounds_bounds(&judge->launches[index], ahead);
}

/* When no maneuver is safe, the best is the one whose contacts are late, slight and uncertain. */
static int64_t contact_cost(const track *it, int32_t ahead, int32_t depth)
{
    int32_t delay = ahead + LEAST_DELAY;
    int64_t urgency = 1 + MAX_HORIZON * MAX_HORIZON / (delay * delay);
    bool certain = it->follows_camera || spread_is_point(it->spread[ahead]);
    return CONTACT_COST * urgency * lesser(depth, MAX_DEPTH) * (certain ? CERTAINTY : 1);
}

static void meet_threats(evaluator *judge, int32_t ahead, verdict *result)
{
    box hull = ship_hull(judge->path[ahead].at);
    box near = with_comfort(hull);

    for (int32_t n = 0; n < judge->threat_count[ahead]; n++) {
        int32_t index = judge->threats[ahead][n];
        const track *it = &judge->field.future->tracks[index];
        if (!box_overlaps(near, it->bounds[ahead]))
            continue;

        int32_t depth = box_depth(hull, bounds_on_path(judge, index, ahead));
        if (depth <= -COMFORT || is_shot_down(judge, index, ahead))
            continue;

        result->close = true;
        if (depth <= 0) {
            result->cost += (depth + COMFORT) * CLOSENESS_COST;
        } else if (kinds[it->kind].harm == 0) {
            result->cost += REFUSED_COST;
        } else {
            result->cost += contact_cost(it, ahead, depth);
            if (result->contact == NO_CONTACT)
                result->contact = ahead;
        }
    }
}

static verdict fly_through(evaluator *judge, const maneuver *plan, int32_t frames, int64_t limit)
{
    const observation *seen = judge->field.seen;
    size_t unborn = (size_t)(judge->field.future->track_count - seen->body_count);
    memset(judge->aimed_until + seen->body_count, 0, unborn * sizeof judge->aimed_until[0]);
    judge->fighting = false;

    flight now = seen->ship.flight;
    verdict result = {.contact = NO_CONTACT, .first = maneuver_stick(plan, judge->way, now, 0)};
    for (int32_t ahead = 0; ahead < frames && result.cost < limit; ahead++) {
        stick held = maneuver_stick(plan, judge->way, now, ahead);
        now = fly(now, held, &seen->walls, seen->camera);
        judge->path[ahead] = now;
        result.cost += point_distance(now.at, judge->wished[ahead].at);
        meet_threats(judge, ahead, &result);
    }
    return result;
}

verdict evaluate(evaluator *judge, const maneuver *plan, int64_t limit)
{
    return fly_through(judge, plan, judge->horizon, limit);
}

verdict evaluate_start(evaluator *judge, const maneuver *plan, int32_t frames)
{
    return fly_through(judge, plan, frames, CONTACT_COST);
}

int64_t evaluator_spoils(evaluator *judge)
{
    fight_until(judge, judge->horizon);
    return judge->fight.wounds * WOUND_WORTH + judge->fight.kills * KILL_WORTH;
}
