#include "world.h"

#include "arrivals.h"
#include "chain.h"
#include "contacts.h"
#include "enemies.h"
#include "roster.h"
#include "stock.h"

#include <string.h>

enum stream {
    STREAM_WAVES,
    STREAM_RELOADS,
    STREAM_AIMS
};

enum {
    EVERY_WEAPON = WEAPON_BIT(WEAPON_COUNT) - 1,
    FORWARD_WEAPONS =
        WEAPON_BIT(WEAPON_CENTER) | WEAPON_BIT(WEAPON_WINGS) | WEAPON_BIT(WEAPON_LASER),
};

static const struct {
    uint32_t mounts, installed;
} loadouts[] = {
    [LOADOUT_CENTER] = {EVERY_WEAPON, WEAPON_BIT(WEAPON_CENTER)},
    [LOADOUT_FORWARD] = {FORWARD_WEAPONS, WEAPON_BIT(WEAPON_CENTER)},
    [LOADOUT_REAR] = {EVERY_WEAPON, WEAPON_BIT(WEAPON_CENTER) | WEAPON_BIT(WEAPON_REAR)},
    [LOADOUT_FULL] = {EVERY_WEAPON, FORWARD_WEAPONS | WEAPON_BIT(WEAPON_SIDE)},
};

void world_start(world *it, const level *plan, world_setup setup)
{
    const stage_plan *begin = &plan->stages[setup.first];
    world_state *now = &it->now;
    memset(it, 0, sizeof *it);
    it->level = plan;
    it->revision = setup.revision;

    now->waves = rtk_random_seed(setup.seed, STREAM_WAVES);
    now->reloads = rtk_random_seed(setup.seed, STREAM_RELOADS);
    now->aims = rtk_random_seed(setup.seed, STREAM_AIMS);
    now->clock = (int32_t)rtk_random_below(&now->aims, CLOCK_PERIOD);

    now->stage = setup.first;
    now->furthest = begin->start;
    now->ship = (ship){
        .flight = {{begin->entrance.x, begin->start + begin->entrance.y}, begin->start},
        .shields = FULL_SHIELDS,
        .arsenal = {.mounts = loadouts[setup.arms].mounts,
                    .installed = loadouts[setup.arms].installed},
    };
    arrivals_skip(it);
    arrivals_step(it);
}

static camera_limits camera_now(const world *it)
{
    const stage_plan *plan = &it->level->stages[it->now.stage];
    bool arena = plan->task == TASK_BOSS;
    int32_t bottom = arena ? plan->start : it->level->height - SCREEN_HEIGHT;

    return (camera_limits){plan->end, lesser(bottom, it->now.furthest + MAX_RETREAT), arena};
}

static void walls_in_sight(const world *it, walls *stretch)
{
    *stretch = (walls){.top = (it->now.furthest - SIGHT) & -TILE};
    for (int32_t i = 0; i < it->level->wall_count; i++)
        walls_add(stretch, it->level->walls[i]);
}

/* Returns the camera's step. */
static int32_t move_ship(world *it, controls held)
{
    world_state *now = &it->now;
    walls around;
    walls_in_sight(it, &around);

    flight before = now->ship.flight;
    now->ship.flight = fly(before, held.stick, &around, camera_now(it));
    arsenal_advance(&now->ship.arsenal, now->ship.flight, held.fire);

    if (now->ship.flight.scroll < now->furthest) {
        now->furthest = now->ship.flight.scroll;
        now->idle = 0;
    }
    return now->ship.flight.scroll - before.scroll;
}

/* Only cash that falls counts: what a level leaves lying in an arena must not hold it up. */
static bool boss_or_its_cash_remains(const world_state *now)
{
    for (int32_t i = 0; i < now->body_count; i++) {
        const body *each = &now->bodies[i];
        if (kind_has(each->kind, TRAIT_GUARDED) ||
            (kind_has(each->kind, TRAIT_PICKUP) && each->arc.step > 0))
            return true;
    }
    return false;
}

static stage next_stage(const level *plan, stage now)
{
    stage next = now + 1;
    while (next < STAGE_COMPLETE && plan->stages[next].task == TASK_NONE)
        next++;
    return next;
}

static bool finish_stage(world *it, order wish)
{
    const stage_plan *plan = &it->level->stages[it->now.stage];
    if (plan->task == TASK_SHOP)
        return contacts_at_shop(it, wish);
    if (plan->task == TASK_BOSS)
        return !boss_or_its_cash_remains(&it->now);
    return it->now.ship.flight.scroll <= plan->end;
}

void world_step(world *it, controls held)
{
    it->event_count = 0;
    if (world_is_over(it))
        return;

    int32_t camera_step = move_ship(it, held);
    enemies_move(it, camera_step);
    enemies_fire(it, camera_step);
    contacts_of_bolts(it);
    contacts_of_ship(it);
    enemies_leave(it);
    arrivals_step(it);

    if (it->now.ship.shields == 0)
        it->now.stage = STAGE_DEAD;
    else if (finish_stage(it, held.order))
        it->now.stage = next_stage(it->level, it->now.stage);
}

void world_observe(const world *it, observation *seen)
{
    seen->revision = it->revision;
    seen->ship = it->now.ship;
    seen->camera = camera_now(it);
    walls_in_sight(it, &seen->walls);
    seen->terrain = it->level->terrain;
    seen->tapes = stock_tapes;
    seen->body_count = it->now.body_count;
    memcpy(seen->bodies, it->now.bodies, (size_t)seen->body_count * sizeof(body));
}
