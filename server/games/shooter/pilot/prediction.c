#include "prediction.h"

#include "limbs.h"
#include "reach.h"
#include "rounds.h"

#include <stddef.h>

/* A body that follows the camera is traced as if the camera stood still: see add_camera(). */
static void trace_path(const prediction *future, track *it, const observation *seen, body moving)
{
    bool scripted = moving.motion == MOTION_SCRIPT;
    bool may_leave = !kind_has(moving.kind, TRAIT_BOSS);
    int32_t scroll = seen->ship.flight.scroll;
    it->follows_camera = scripted && seen->tapes[moving.script.tape].follows_camera;

    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++) {
        if (scripted)
            script_advance(&moving.script, &moving.arc, seen->tapes, moving.mirrored);
        else
            moving.arc = arc_advanced(moving.arc);
        it->spread[ahead] = box_at(body_position(&moving));

        int32_t least = it->follows_camera ? scroll : future->least_scroll[ahead];
        int32_t most = it->follows_camera ? scroll : future->most_scroll[ahead];
        if (may_leave && has_left(moving.arc, least, most)) {
            it->end = ahead;
            return;
        }
    }
}

static void trace_bob(track *it, const body *bobbing)
{
    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++)
        it->spread[ahead] = box_at(point_pixels(bobbed(bobbing->home, bobbing->bob + ahead + 1)));
}

static void trace_velocity(track *it, const body *moving)
{
    point at = moving->arc.at;
    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++) {
        at = point_plus(at, moving->velocity);
        it->spread[ahead] = box_at(point_pixels(at));
    }
    it->modeled = true;
    it->solid = body_is_solid(moving) ? UINT64_MAX : 0;
}

/* Until a model says more, a body stays where it is. So every body has a track. */
static void begin_track(track *it, const body *seen)
{
    it->id = seen->id;
    it->kind = seen->kind;
    it->first = 0;
    it->end = MAX_HORIZON;
    it->modeled = false;
    it->follows_camera = false;
    it->turns = seen->turns;
    it->solid = UINT64_MAX;
    it->source = NO_TRACK;
    it->last_birth = 0;
    it->round = NULL;
    for (int32_t ahead = 0; it->turns && ahead < MAX_HORIZON; ahead++)
        it->half[ahead] = body_half(seen, seen->arc.phase);
}

static void trace_model(prediction *future, const observation *seen, int32_t index)
{
    const body *each = &seen->bodies[index];
    track *it = &future->tracks[index];

    switch (each->motion) {
    case MOTION_STRAIGHT:
    case MOTION_SCRIPT:
        trace_path(future, it, seen, *each);
        it->modeled = true;
        break;
    case MOTION_BOB:
        trace_bob(it, each);
        it->modeled = true;
        break;
    case MOTION_SWING:
    case MOTION_SWAY:
    case MOTION_LASH:
        limbs_trace(future, seen, index);
        break;
    default:
        break;
    }

    bool in_chain = each->parent != 0 || each->motion == MOTION_SWING ||
                    each->motion == MOTION_SWAY || each->motion == MOTION_LASH;
    if (in_chain && !it->modeled)
        future->complete = false;
}

static void keep_hull(track *it, const body *seen)
{
    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++)
        it->spread[ahead] = box_at(body_position(seen));
}

/* A hull that turns is swept at the larger of its sizes before and after. */
static void sweep(track *it, box before, point half_before)
{
    for (int32_t ahead = it->first; ahead < it->end; ahead++) {
        point half = track_half(it, ahead);
        point margin = {RESERVE, RESERVE};
        if (track_is_solid(it, ahead)) {
            margin.x += greater(half.x, half_before.x);
            margin.y += greater(half.y, half_before.y);
        }
        it->bounds[ahead] = box_grown(box_union(before, it->spread[ahead]), margin);
        before = it->spread[ahead];
        half_before = half;
    }
}

static void add_camera(const prediction *future, track *it, int32_t scroll)
{
    for (int32_t ahead = it->first; ahead < it->end; ahead++) {
        box steps = {0, future->least_scroll[ahead] - scroll, 0,
                     future->most_scroll[ahead] - scroll};
        it->spread[ahead] = box_plus(it->spread[ahead], steps);
        it->bounds[ahead] = box_plus(it->bounds[ahead], steps);
    }
}

static void predict_bodies(prediction *future, const observation *seen, predictor method)
{
    future->track_count = seen->body_count;
    for (int32_t i = 0; i < seen->body_count; i++)
        begin_track(&future->tracks[i], &seen->bodies[i]);

    for (int32_t i = 0; i < seen->body_count; i++) {
        const body *each = &seen->bodies[i];
        track *it = &future->tracks[i];
        if (method == PREDICTOR_LINEAR)
            trace_velocity(it, each);
        else
            trace_model(future, seen, i);
        if (!it->modeled)
            keep_hull(it, each);

        sweep(it, box_at(body_position(each)), body_half(each, each->arc.phase));
        if (it->follows_camera)
            add_camera(future, it, seen->ship.flight.scroll);
    }
}

void prediction_init(prediction *future)
{
    limbs_build_envelope(&future->swing);
}

void predict(prediction *future, const observation *seen, predictor method)
{
    future->complete = true;
    reach_predict(future, seen);
    predict_bodies(future, seen, method);
    if (method == PREDICTOR_LINEAR)
        return;

    for (int32_t i = 0; i < seen->body_count; i++)
        rounds_trace(future, seen, i);
    for (int32_t i = seen->body_count; i < future->track_count; i++) {
        track *it = &future->tracks[i];
        sweep(it, it->spread[it->first], kinds[it->kind].half);
    }
}

/* FNV-1a, a word at a time. */
static uint64_t mix(uint64_t digest, uint64_t word)
{
    return (digest ^ word) * UINT64_C(0x100000001b3);
}

static uint64_t pair(int32_t high, int32_t low)
{
    return (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
}

static uint64_t mix_box(uint64_t digest, box area)
{
    return mix(mix(digest, pair(area.top, area.left)), pair(area.bottom, area.right));
}

uint32_t prediction_digest(const prediction *future)
{
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (int32_t i = 0; i < future->track_count; i++) {
        const track *it = &future->tracks[i];
        digest = mix(mix(mix(digest, it->id), it->solid), pair(it->first, it->end));
        for (int32_t ahead = it->first; ahead < it->end; ahead++)
            digest = mix_box(mix_box(digest, it->spread[ahead]), it->bounds[ahead]);
    }
    return (uint32_t)(digest ^ digest >> 32);
}
