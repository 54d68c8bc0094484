#include "body.h"

#include <stddef.h>

box body_hull(const body *it)
{
    point at = body_position(it);
    return body_is_solid(it) ? box_around(at, body_half(it, it->arc.phase)) : box_at(at);
}

int32_t body_index(const body *bodies, int32_t count, uint32_t id)
{
    int32_t low = 0;
    int32_t high = count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (bodies[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && bodies[low].id == id ? low : -1;
}

static bool any_guard(const body *bodies, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        if (kind_has(bodies[i].kind, TRAIT_GUARD))
            return true;
    }
    return false;
}

const body *body_wounded_by(const body *hit, const body *bodies, int32_t count)
{
    if (!kind_has(hit->kind, TRAIT_WOUNDED))
        return NULL;

    int32_t owner = body_index(bodies, count, hit->owner);
    if (owner < 0)
        return NULL;
    if (kind_has(bodies[owner].kind, TRAIT_GUARDED) && any_guard(bodies, count))
        return NULL;
    return &bodies[owner];
}

uint32_t body_round_id(const body *source, int32_t later)
{
    return source->id + 1 + (uint32_t)((source->fired + later) % (ID_SPACING - 1));
}

point body_muzzle(const body *source)
{
    point muzzle = kinds[source->kind].gun->muzzle;
    return (point){source->mirrored ? -muzzle.x : muzzle.x, muzzle.y};
}

body body_round(const body *source, const round_rules *round, uint32_t id, point muzzle)
{
    int32_t heading = source->mirrored ? mirrored_heading(round->heading) : round->heading;
    return (body){
        .id = id,
        .owner = id,
        .kind = round->kind,
        .motion = round->kind == KIND_SHOT ? MOTION_STRAIGHT : MOTION_SCRIPT,
        .health = kinds[round->kind].health,
        .mirrored = source->mirrored,
        .arc = {.at = point_fine(muzzle), .phase = heading, .step = round->speed * STEP_PIXEL},
        .script = {.tape = source->script.tape},
    };
}

bool has_left(arc path, int32_t least_scroll, int32_t most_scroll)
{
    point at = point_pixels(path.at);
    bool west = at.x < -EXIT_MARGIN;
    bool east = at.x > SCREEN_WIDTH + EXIT_MARGIN;
    bool north = at.y < least_scroll - EXIT_MARGIN;
    bool south = at.y > most_scroll + SCREEN_HEIGHT + EXIT_MARGIN;
    if (!west && !east && !north && !south)
        return false;

    /* What stands still above the screen waits there for the camera. */
    point next = stride(path.phase, path.step);
    return (west && next.x <= 0) || (east && next.x >= 0) || (north && next.y < 0) ||
           (south && next.y >= 0);
}
