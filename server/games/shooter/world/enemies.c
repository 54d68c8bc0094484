#include "enemies.h"

#include "chain.h"
#include "roster.h"
#include "stock.h"

#include <stddef.h>

static int32_t draw(rtk_random *random, int32_t bound)
{
    return (int32_t)rtk_random_below(random, (uint32_t)bound);
}

static int32_t draw_around_zero(rtk_random *random, int32_t reach)
{
    return draw(random, 2 * reach + 1) - reach;
}

static point offset_to_ship(const world *it, point from)
{
    point at = it->now.ship.flight.at;
    return (point){at.x - from.x, at.y - from.y};
}

static bool goes_off(world *it, accumulator timer, int32_t *charge)
{
    if (!accumulate(timer, charge))
        return false;
    if (timer.reloads > 0)
        *charge = draw(&it->now.reloads, timer.reloads);
    return true;
}

static void run_script(body *each, int32_t camera_step)
{
    script_advance(&each->script, &each->arc, stock_tapes, each->mirrored);
    if (stock_tapes[each->script.tape].follows_camera)
        each->arc.at.y += camera_step * FINE_PIXEL;
}

static void tremble(world *it, body *each)
{
    point offset;
    offset.x = draw_around_zero(&it->now.aims, 1);
    offset.y = draw_around_zero(&it->now.aims, 1);
    each->arc.at = point_plus(each->home, point_fine(offset));
}

static void swing(world *it, body *root)
{
    root->phase = (root->phase + 1) % SWING_PHASES;
    if (root->phase == 0) {
        root->aim = swing_aim(offset_to_ship(it, body_position(root)));
        root->speed = draw(&it->now.aims, SWING_SPEEDS);
    }
}

static void lash(world *it, body *leader)
{
    if (leader->phase == 0 && !accumulate(LASH_TIMER, &leader->charge))
        return;

    leader->phase = (leader->phase + 1) % LASH_PHASES;
    if (leader->phase == 0)
        leader->charge = draw(&it->now.reloads, LASH_RELOADS);
}

void enemies_pose(const world *it, body *part, const body *parent)
{
    switch (part->motion) {
    case MOTION_BOB:
        part->arc.at = bobbed(part->home, part->bob);
        break;
    case MOTION_SWING:
        part->arc = swing_pose(part->home, part->aim, part->speed, part->phase);
        break;
    case MOTION_SWAY:
        part->arc = sway_pose(SWAY_SECONDARY, part->home, it->now.clock);
        break;
    case MOTION_LASH:
        part->arc = sway_pose(SWAY_TONGUE, bobbed(part->home, part->bob), it->now.clock);
        part->arc.step = lash_step(part->phase);
        break;
    case MOTION_LINK:
        part->arc = chain_link(parent->arc);
        break;
    case MOTION_COPY:
        part->arc = parent->arc;
        break;
    default:
        break;
    }
}

/* Advances what a body's motion rests on: its arc, or the phases of its pose. */
static void advance(world *it, body *each, int32_t camera_step)
{
    if (each->motion == MOTION_BOB || each->motion == MOTION_LASH)
        each->bob = (each->bob + 1) % BOB_PHASES;

    if (each->motion == MOTION_STRAIGHT)
        each->arc = arc_advanced(each->arc);
    else if (each->motion == MOTION_SCRIPT)
        run_script(each, camera_step);
    else if (each->motion == MOTION_TREMBLE)
        tremble(it, each);
    else if (each->motion == MOTION_SWING)
        swing(it, each);
    else if (each->motion == MOTION_LASH)
        lash(it, each);
}

void enemies_move(world *it, int32_t camera_step)
{
    world_state *now = &it->now;
    now->clock = (now->clock + 1) % CLOCK_PERIOD;

    /* In the order of ids, a link comes right after its parent, which has thus moved already. */
    body previous = {0};
    for (int32_t i = 0; i < now->body_count; i++) {
        body *each = &now->bodies[i];
        body before = *each;
        advance(it, each, camera_step);
        enemies_pose(it, each, &previous);
        each->velocity =
            (point){each->arc.at.x - before.arc.at.x, each->arc.at.y - before.arc.at.y};
        previous = *each;
    }
}

static void fire_round(world *it, body *source, const round_rules *round, int32_t camera_step)
{
    point muzzle = point_plus(body_position(source), body_muzzle(source));
    body fired = body_round(source, round, body_round_id(source, 0), muzzle);
    source->fired = (source->fired + 1) % (ID_SPACING - 1);

    if (round->aimed) {
        int32_t error = draw_around_zero(&it->now.aims, AIM_SPREAD);
        int32_t aim = compass_point(offset_to_ship(it, muzzle)) + error;
        fired.arc.phase = (aim + COMPASS_POINTS) % COMPASS_POINTS * COMPASS_POINT;
    }
    if (round->kind == KIND_SHOT)
        fired.arc.at.y += camera_step * FINE_PIXEL;
    fired.velocity = stride(fired.arc.phase, fired.arc.step);
    roster_add(it, &fired);
}

void enemies_fire(world *it, int32_t camera_step)
{
    /* A round's id is greater than its source's, so adding it does not move the source. */
    for (int32_t i = 0; i < it->now.body_count; i++) {
        body *source = &it->now.bodies[i];
        const gun *mounted = kinds[source->kind].gun;
        if (!mounted || !goes_off(it, mounted->timer, &source->charge))
            continue;
        for (int32_t round = 0; round < mounted->round_count; round++)
            fire_round(it, source, &mounted->rounds[round], camera_step);
    }
}

void enemies_leave(world *it)
{
    int32_t scroll = it->now.ship.flight.scroll;
    for (int32_t i = it->now.body_count - 1; i >= 0; i--) {
        const body *each = &it->now.bodies[i];
        if (!kind_has(each->kind, TRAIT_BOSS) && has_left(each->arc, scroll, scroll))
            roster_remove(it, i, kind_has(each->kind, TRAIT_PICKUP) ? EVENT_MISSED : EVENT_LEFT);
    }
}
