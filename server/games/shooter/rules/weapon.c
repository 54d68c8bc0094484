#include "weapon.h"

const weapon_rules weapons[WEAPON_COUNT] = {
    /* reload, wound, half hull, barrels */
    [WEAPON_CENTER] = {8, 2, {2, 4}, 1, {{{0, -12}, {0, -8}}}},
    [WEAPON_WINGS] = {12, 1, {2, 5}, 2, {{{-14, -15}, {0, -10}}, {{14, -15}, {0, -10}}}},
    [WEAPON_SIDE] = {12, 2, {4, 2}, 2, {{{-12, 0}, {-8, 0}}, {{12, 0}, {8, 0}}}},
    [WEAPON_REAR] = {12, 2, {2, 4}, 1, {{{0, 12}, {0, 8}}}},
    [WEAPON_LASER] = {24, 4, {2, 12}, 1, {{{0, -22}, {0, -16}}}},
};

weapon weapon_in(kind pickup)
{
    switch (pickup) {
    case KIND_WINGS:
        return WEAPON_WINGS;
    case KIND_SIDE_SHOT:
        return WEAPON_SIDE;
    case KIND_REAR_SHOT:
        return WEAPON_REAR;
    case KIND_LASER:
        return WEAPON_LASER;
    default:
        return WEAPON_COUNT;
    }
}

bool arsenal_can_take(const arsenal *arms, weapon which)
{
    return arms->mounts & ~arms->installed & WEAPON_BIT(which);
}

void arsenal_install(arsenal *arms, weapon which)
{
    if (!arsenal_can_take(arms, which))
        return;
    if (which == WEAPON_SIDE || which == WEAPON_REAR)
        arms->installed &= ~(WEAPON_BIT(WEAPON_SIDE) | WEAPON_BIT(WEAPON_REAR));
    arms->installed |= WEAPON_BIT(which);
}

void arsenal_remove_bolt(arsenal *arms, int32_t index)
{
    arms->bolt_count--;
    for (int32_t i = index; i < arms->bolt_count; i++)
        arms->bolts[i] = arms->bolts[i + 1];
    arms->bolts[arms->bolt_count] = (bolt){0};
}

static void move_bolts(arsenal *arms, int32_t scroll)
{
    for (int32_t i = arms->bolt_count - 1; i >= 0; i--) {
        bolt *each = &arms->bolts[i];
        each->at = point_plus(each->at, weapons[each->weapon].barrels[each->barrel].velocity);
        if (!within(each->at.x, -BOLT_MARGIN, SCREEN_WIDTH + BOLT_MARGIN) ||
            !within(each->at.y - scroll, -BOLT_MARGIN, SCREEN_HEIGHT + BOLT_MARGIN))
            arsenal_remove_bolt(arms, i);
    }
}

static void fire(arsenal *arms, weapon which, point ship)
{
    const weapon_rules *rules = &weapons[which];
    arms->reloading[which] = rules->reload;
    for (int32_t i = 0; i < rules->barrel_count && arms->bolt_count < MAX_BOLTS; i++)
        arms->bolts[arms->bolt_count++] =
            (bolt){which, i, point_plus(ship, rules->barrels[i].offset)};
}

void arsenal_advance(arsenal *arms, flight ship, bool trigger)
{
    move_bolts(arms, ship.scroll);
    for (weapon each = 0; each < WEAPON_COUNT; each++) {
        if (arms->reloading[each] > 0)
            arms->reloading[each]--;
        if (trigger && arms->reloading[each] == 0 && arsenal_has(arms, each))
            fire(arms, each, ship.at);
    }
}

int32_t arsenal_most_wounds(const arsenal *arms, uint32_t firing, int32_t frames)
{
    int32_t sum = 0;
    for (int32_t i = 0; i < arms->bolt_count; i++)
        sum += weapons[arms->bolts[i].weapon].wound;

    for (weapon each = 0; each < WEAPON_COUNT; each++) {
        const weapon_rules *rules = &weapons[each];
        if (firing & WEAPON_BIT(each))
            sum += (frames / rules->reload + 1) * rules->barrel_count * rules->wound;
    }
    return sum;
}
