/* What the race takes from the host and gives to it. docs/race.md explains the fields. */
#ifndef RACE_CHANNELS_H
#define RACE_CHANNELS_H

#include <retick/game.h>

#include "race.h"

/* Causes come before their effects. */
enum channel {
    CHANNEL_CONTROLS,
    CHANNEL_COMMAND,
    CHANNEL_SCENERY,
    CHANNEL_RACE,
    CHANNEL_DRIVER,
    CHANNEL_RECOVERY,
    CHANNEL_CONTACT,
    CHANNEL_CAR,
    CHANNEL_SPIN,
    CHANNEL_LAP,
    CHANNEL_FORECAST,
    CHANNEL_TACTIC, /* last, since the first revision lacks it */
    CHANNELS,
};

typedef struct command_row {
    uint8_t action;
} command_row;

typedef struct race_row {
    uint8_t phase;
    float seconds;
} race_row;

/* The rows of every frame have no padding, so that the host copies them in one piece. */
typedef struct driver_row {
    uint16_t id;
    uint8_t pace_reason;
    bool reverse;
    float pace_target;
    float steer;
    float throttle[STAGES], brake[STAGES];
} driver_row;

typedef struct car_row {
    uint16_t id;
    bool on_dirt, finished;
    float surface_grip, impact_grip;
    vec2 position, velocity;
    float heading, speed, slip, tire_wear, progress;
    uint16_t lap;
    uint8_t gate, place;
} car_row;

typedef struct recovery_row {
    uint8_t id;
    uint8_t outcome; /* 0 for blocked, 1 for placed */
    vec2 position;
} recovery_row;

typedef struct contact_row {
    uint8_t id;
    uint8_t kind; /* 0 for a barrier, 1 for a car */
    int8_t other;
    float speed;
} contact_row;

typedef struct spin_row {
    uint8_t id;
    float speed;
} spin_row;

typedef struct tactic_row {
    uint8_t id;
    uint8_t kind;
    int8_t side;
} tactic_row;

typedef struct lap_row {
    uint8_t id;
    uint16_t lap;
    float seconds, best;
} lap_row;

void channels_declare(rtk_host *host, uint32_t scenery_rows, enum revision revision);

/* Publishes the race, its cars and the last frame's events. */
void publish_world(rtk_host *host, const race *game);
void publish_drivers(rtk_host *host, const race *game);

#endif
