/* The checks on a snapshot: every index, and every number that arithmetic could overflow on. */
#include "world.h"

#include "chain.h"
#include "stock.h"

enum {
    MARGIN = 1024, /* around the level: nothing that lives is further out */
    MAX_STEP = 32 * STEP_PIXEL,
    MAX_SPEED = 256 * FINE_PIXEL,
    MAX_COUNTER = 1 << 20, /* of frames, health or cash */
};

static bool is_index(int64_t value, int32_t count)
{
    return value >= 0 && value < count;
}

static bool is_counter(int32_t value)
{
    return is_index(value, MAX_COUNTER);
}

static bool is_near_level(point pixels, const level *plan)
{
    return within(pixels.x, -MARGIN, SCREEN_WIDTH + MARGIN) &&
           within(pixels.y, -MARGIN, plan->height + MARGIN);
}

static bool arc_is_sound(const arc *it, const level *plan)
{
    return is_near_level(point_pixels(it->at), plan) && is_index(it->phase, TURN) &&
           within(it->rate, -TURN, TURN) && within(it->acceleration, -TURN, TURN) &&
           within(it->step, 0, MAX_STEP);
}

static bool script_is_sound(const script *it)
{
    return is_index(it->tape, STOCK_TAPES) && within(it->next, 0, TAPE_LENGTH) &&
           is_counter(it->frames) && is_counter(it->repeats);
}

static bool phases_are_sound(const body *it)
{
    return is_index(it->bob, BOB_PHASES) && is_index(it->aim, SWING_AIMS) &&
           is_index(it->phase, it->motion == MOTION_LASH ? LASH_PHASES : SWING_PHASES) &&
           is_index(it->speed, SWING_SPEEDS) && is_index(it->charge, CARRY) &&
           is_index(it->fired, ID_SPACING - 1);
}

/* A boss never leaves, so a part of it that travelled would do so without end. */
static bool stays_in_level(const body *it)
{
    bool travels =
        it->motion == MOTION_SCRIPT || (it->motion == MOTION_STRAIGHT && it->arc.step > 0);
    return !travels || !kind_has(it->kind, TRAIT_BOSS);
}

static bool body_is_sound(const body *it, const body *before, const level *plan)
{
    if (!is_index(it->kind, KIND_COUNT) || !is_index(it->motion, MOTION_COUNT))
        return false;

    bool hangs = it->motion == MOTION_LINK || it->motion == MOTION_COPY;
    bool in_order = it->id > before->id && it->id <= UINT32_MAX - ID_SPACING;
    bool fires_in_order = !kinds[it->kind].gun || it->id % ID_SPACING == 0;
    return in_order && fires_in_order && it->parent == (hangs ? before->id : 0) &&
           is_counter(it->health) && it->mirrored <= 1 && it->turns <= 1 &&
           arc_is_sound(&it->arc, plan) && is_near_level(point_pixels(it->home), plan) &&
           within(it->velocity.x, -MAX_SPEED, MAX_SPEED) &&
           within(it->velocity.y, -MAX_SPEED, MAX_SPEED) && script_is_sound(&it->script) &&
           phases_are_sound(it) && stays_in_level(it);
}

static bool bodies_are_sound(const world_state *state, const level *plan)
{
    const body none = {0};
    if (!within(state->body_count, 0, MAX_BODIES))
        return false;

    for (int32_t i = 0; i < state->body_count; i++) {
        if (!body_is_sound(&state->bodies[i], i > 0 ? &state->bodies[i - 1] : &none, plan))
            return false;
    }
    return true;
}

static bool arsenal_is_sound(const arsenal *arms, const level *plan)
{
    if (!within(arms->bolt_count, 0, MAX_BOLTS))
        return false;

    for (weapon each = 0; each < WEAPON_COUNT; each++) {
        if (!within(arms->reloading[each], 0, weapons[each].reload))
            return false;
    }
    for (int32_t i = 0; i < arms->bolt_count; i++) {
        const bolt *each = &arms->bolts[i];
        if (!is_index(each->weapon, WEAPON_COUNT) || !is_near_level(each->at, plan) ||
            !is_index(each->barrel, weapons[each->weapon].barrel_count))
            return false;
    }
    return true;
}

static bool ship_is_sound(const world_state *state, const level *plan)
{
    const ship *it = &state->ship;
    int32_t scroll = it->flight.scroll;
    return is_index(state->furthest, plan->height) &&
           within(scroll, state->furthest, state->furthest + MAX_RETREAT) &&
           within(it->flight.at.x, SHIP_HALF, SCREEN_WIDTH - SHIP_HALF) &&
           within(it->flight.at.y, scroll + TOP_EDGE, scroll + BOTTOM_EDGE) &&
           within(it->shields, 0, FULL_SHIELDS) && is_counter(it->cash) &&
           is_counter(state->grace) && arsenal_is_sound(&it->arsenal, plan);
}

static bool arrivals_are_sound(const world_state *state, const level *plan)
{
    for (int32_t i = 0; i < MAX_ARRIVALS; i++) {
        const arrival *each = &state->arrivals[i];
        if (!is_index(each->wave, plan->wave_count) || !is_counter(each->left) ||
            !is_counter(each->wait) || !within(each->x, 0, SCREEN_WIDTH) || each->mirrored > 1)
            return false;
    }
    return within(state->next_fixture, 0, plan->fixture_count) &&
           within(state->next_cue, 0, plan->cue_count) && is_counter(state->idle);
}

static bool stage_is_sound(stage now, const level *plan)
{
    if (now == STAGE_COMPLETE || now == STAGE_DEAD)
        return true;
    return is_index(now, STAGE_COMPLETE) && plan->stages[now].task != TASK_NONE;
}

bool world_state_is_sound(const world_state *state, const level *plan)
{
    return stage_is_sound(state->stage, plan) && is_index(state->boss_stage, STAGE_COMPLETE) &&
           is_index(state->clock, CLOCK_PERIOD) && state->last_id % ID_SPACING == 0 &&
           ship_is_sound(state, plan) && arrivals_are_sound(state, plan) &&
           bodies_are_sound(state, plan);
}
