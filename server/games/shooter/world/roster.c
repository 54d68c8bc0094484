#include "roster.h"

#include <string.h>

enum {
    COIN_STEP = STEP_PIXEL / 2,
    COIN_COLUMNS = 5,
    COIN_SPACING = 14,
};

body roster_recruit(world *it, kind which, point at)
{
    /* Ids start again after some 400,000 bodies, far more than a ship lives to meet. */
    if (it->now.last_id > UINT32_MAX - 2 * ID_SPACING)
        it->now.last_id = 0;
    it->now.last_id += ID_SPACING;

    body recruit = {
        .id = it->now.last_id,
        .owner = it->now.last_id,
        .kind = which,
        .health = kinds[which].health,
        .arc = {.at = point_fine(at)},
        .home = point_fine(at),
    };
    if (kinds[which].gun)
        recruit.charge = (int32_t)rtk_random_below(&it->now.reloads, CARRY / 2);
    return recruit;
}

void roster_add(world *it, const body *newcomer)
{
    world_state *now = &it->now;
    if (now->body_count == MAX_BODIES ||
        body_index(now->bodies, now->body_count, newcomer->id) >= 0)
        return;

    int32_t place = now->body_count++;
    for (; place > 0 && now->bodies[place - 1].id > newcomer->id; place--)
        now->bodies[place] = now->bodies[place - 1];
    now->bodies[place] = *newcomer;
}

void roster_remove(world *it, int32_t index, event_type why)
{
    world_state *now = &it->now;
    body *gone = &now->bodies[index];
    roster_report(it, (event){why, gone->id, gone->kind, gone->kind == KIND_CASH ? COIN_CASH : 0});

    now->body_count--;
    memmove(gone, gone + 1, (size_t)(now->body_count - index) * sizeof *gone);
    now->bodies[now->body_count] = (body){0};
}

void roster_make_room(world *it, int32_t count)
{
    world_state *now = &it->now;
    for (int32_t i = 0; i < now->body_count && now->body_count + count > MAX_BODIES;) {
        kind which = now->bodies[i].kind;
        if (which == KIND_SHOP || kind_has(which, TRAIT_BOSS))
            i++;
        else
            roster_remove(it, i, kind_has(which, TRAIT_PICKUP) ? EVENT_MISSED : EVENT_LEFT);
    }
}

static void drop_coins(world *it, point at, int32_t count)
{
    int32_t width = (lesser(count, COIN_COLUMNS) - 1) * COIN_SPACING;
    int32_t left = clamp(at.x - width / 2, SHIP_HALF, SCREEN_WIDTH - SHIP_HALF - width);

    for (int32_t i = 0; i < count; i++) {
        point place = {left + i % COIN_COLUMNS * COIN_SPACING,
                       at.y - i / COIN_COLUMNS * COIN_SPACING};
        body coin = roster_recruit(it, KIND_CASH, place);
        coin.arc.phase = SOUTH;
        coin.arc.step = COIN_STEP;
        roster_add(it, &coin);
    }
}

static void leave_remains(world *it, body *dead)
{
    const body *heart = roster_find(it, TRAIT_GUARDED);
    roster_report(it, (event){EVENT_KILLED, dead->id, dead->kind, 0});
    dead->kind = KIND_DEAD_EYE;
    dead->health = 0;
    if (heart)
        dead->owner = heart->id;
}

void roster_kill(world *it, uint32_t owner, event_type why)
{
    world_state *now = &it->now;
    int32_t index = body_index(now->bodies, now->body_count, owner);
    if (index >= 0 && kind_has(now->bodies[index].kind, TRAIT_REMAINS)) {
        leave_remains(it, &now->bodies[index]);
        return;
    }

    if (index >= 0 && why == EVENT_KILLED)
        drop_coins(it, body_position(&now->bodies[index]), kinds[now->bodies[index].kind].coins);
    for (int32_t i = now->body_count - 1; i >= 0; i--) {
        if (now->bodies[i].owner == owner)
            roster_remove(it, i, why);
    }
}

const body *roster_find(const world *it, enum trait trait)
{
    for (int32_t i = 0; i < it->now.body_count; i++) {
        if (kind_has(it->now.bodies[i].kind, trait))
            return &it->now.bodies[i];
    }
    return NULL;
}

void roster_report(world *it, event happened)
{
    if (it->event_count < MAX_EVENTS)
        it->events[it->event_count++] = happened;
}
