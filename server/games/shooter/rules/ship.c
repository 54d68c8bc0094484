#include "ship.h"

const ware wares[ORDER_COUNT] = {
    [ORDER_WINGS] = {KIND_WINGS, 450},    [ORDER_SIDE] = {KIND_SIDE_SHOT, 600},
    [ORDER_REAR] = {KIND_REAR_SHOT, 300}, [ORDER_LASER] = {KIND_LASER, 750},
    [ORDER_REPAIR] = {KIND_HEALTH, 225},
};

bool ship_can_use(const ship *it, kind pickup)
{
    if (pickup == KIND_CASH)
        return true;
    if (pickup == KIND_HEALTH)
        return it->shields < FULL_SHIELDS;
    return arsenal_can_take(&it->arsenal, weapon_in(pickup));
}

bool ship_can_buy(const ship *it, order wish)
{
    const ware *wanted = &wares[wish];
    return wanted->price > 0 && wanted->price <= it->cash && ship_can_use(it, wanted->pickup);
}
