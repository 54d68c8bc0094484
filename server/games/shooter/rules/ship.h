/* The ship, its controls, and what the shop sells it. */
#ifndef SHOOTER_SHIP_H
#define SHOOTER_SHIP_H

#include "weapon.h"

enum {
    FULL_SHIELDS = 39,
    REPAIR_SHIELDS = 16, /* from a health pickup, or from the shop */
    COIN_CASH = 75,
};

typedef struct ship {
    flight flight;
    int32_t shields;
    int32_t cash;
    arsenal arsenal;
} ship;

/* An order counts only while the ship touches the shop. */
typedef enum order {
    ORDER_NONE,
    ORDER_WINGS,
    ORDER_SIDE,
    ORDER_REAR,
    ORDER_LASER,
    ORDER_REPAIR,
    ORDER_LEAVE,
    ORDER_COUNT,
} order;

#define ORDER_LABELS "none|wings|side|rear|laser|repair|leave"

typedef struct controls {
    stick stick;
    bool fire;
    order order;
} controls;

/* A ware is the pickup that has the same effect. */
typedef struct ware {
    kind pickup;
    int32_t price; /* 0 if the order buys nothing */
} ware;

extern const ware wares[ORDER_COUNT];

/* Whether a pickup would change anything. */
bool ship_can_use(const ship *it, kind pickup);

bool ship_can_buy(const ship *it, order wish);

#endif
