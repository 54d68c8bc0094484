#include "contacts.h"

#include "roster.h"

#include <stddef.h>

enum {
    GRACE_FRAMES = 16,
    MAX_CASH = 1000000,
};

static bool touches(const body *each, box hull)
{
    return box_overlaps(body_hull(each), hull) && body_is_solid(each);
}

static const body *first_to_stop(const world_state *now, const bolt *flying)
{
    box hull = bolt_hull(flying);
    for (int32_t i = 0; i < now->body_count; i++) {
        const body *each = &now->bodies[i];
        if (kind_has(each->kind, TRAIT_BLOCKS) && touches(each, hull))
            return each;
    }
    return NULL;
}

static void wound(world *it, const body *hit, int32_t amount)
{
    world_state *now = &it->now;
    const body *found = body_wounded_by(hit, now->bodies, now->body_count);
    if (!found)
        return;

    body *owner = &now->bodies[found - now->bodies];
    owner->health -= amount;
    if (owner->health <= 0)
        roster_kill(it, owner->id, EVENT_KILLED);
}

void contacts_of_bolts(world *it)
{
    arsenal *arms = &it->now.ship.arsenal;
    for (int32_t i = arms->bolt_count - 1; i >= 0; i--) {
        const body *hit = first_to_stop(&it->now, &arms->bolts[i]);
        if (hit) {
            wound(it, hit, weapons[arms->bolts[i].weapon].wound);
            arsenal_remove_bolt(arms, i);
        }
    }
}

static void equip(world *it, kind pickup, uint32_t source)
{
    ship *player = &it->now.ship;
    if (!ship_can_use(player, pickup))
        return;

    if (pickup == KIND_CASH) {
        player->cash = lesser(player->cash + COIN_CASH, MAX_CASH);
    } else if (pickup == KIND_HEALTH) {
        int32_t gain = lesser(REPAIR_SHIELDS, FULL_SHIELDS - player->shields);
        player->shields += gain;
        roster_report(it, (event){EVENT_HEALING, source, pickup, gain});
    } else {
        arsenal_install(&player->arsenal, weapon_in(pickup));
    }
}

static void damage(world *it, const body *source)
{
    int32_t loss = lesser(kinds[source->kind].harm, it->now.ship.shields);
    it->now.ship.shields -= loss;
    roster_report(it, (event){EVENT_DAMAGE, source->id, source->kind, loss});
}

/* True if the body is gone, and perhaps others with it. */
static bool meet(world *it, int32_t index)
{
    const body *met = &it->now.bodies[index];
    if (kind_has(met->kind, TRAIT_PICKUP)) {
        equip(it, met->kind, met->id);
        roster_remove(it, index, EVENT_COLLECTED);
        return true;
    }
    if (kinds[met->kind].harm == 0)
        return false;

    if (!kind_has(met->kind, TRAIT_BOSS)) {
        int32_t count = it->now.body_count;
        damage(it, met);
        roster_kill(it, met->owner, EVENT_RAMMED);
        return it->now.body_count < count;
    }
    if (it->now.grace == 0) {
        damage(it, met);
        it->now.grace = GRACE_FRAMES;
    }
    return false;
}

void contacts_of_ship(world *it)
{
    world_state *now = &it->now;
    box hull = ship_hull(now->ship.flight.at);
    if (now->grace > 0)
        now->grace--;

    int32_t next = 0;
    while (next < now->body_count && now->ship.shields > 0) {
        bool removed = touches(&now->bodies[next], hull) && meet(it, next);
        next = removed ? 0 : next + 1;
    }
}

static const body *shop_at_ship(const world_state *now)
{
    for (int32_t i = 0; i < now->body_count; i++) {
        const body *each = &now->bodies[i];
        if (each->kind == KIND_SHOP && touches(each, ship_hull(now->ship.flight.at)))
            return each;
    }
    return NULL;
}

bool contacts_at_shop(world *it, order wish)
{
    const body *shop = shop_at_ship(&it->now);
    if (!shop)
        return false;

    if (wish == ORDER_LEAVE) {
        roster_remove(it, (int32_t)(shop - it->now.bodies), EVENT_LEFT);
        return true;
    }
    if (ship_can_buy(&it->now.ship, wish)) {
        const ware *sold = &wares[wish];
        it->now.ship.cash -= sold->price;
        roster_report(it, (event){EVENT_BOUGHT, shop->id, sold->pickup, -sold->price});
        equip(it, sold->pickup, shop->id);
    }
    return false;
}
