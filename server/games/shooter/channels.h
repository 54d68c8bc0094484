/* The game's channels and their rows. Positions and boxes are in pixels of the world. */
#ifndef SHOOTER_CHANNELS_H
#define SHOOTER_CHANNELS_H

#include <retick/game.h>

enum channel {
    CHANNEL_CONTROLS,
    CHANNEL_SCENERY,
    CHANNEL_SHIP,
    CHANNEL_BOLT,
    CHANNEL_BODY,
    CHANNEL_INCIDENT,
    CHANNEL_KILL,
    CHANNEL_PICKUP,
    CHANNEL_FORECAST,
    CHANNEL_DECISION,
    CHANNEL_COUNT,
};

extern const rtk_channel shooter_channels[CHANNEL_COUNT];

typedef struct box_columns {
    int16_t min[2], max[2];
} box_columns;

typedef struct controls_row {
    int8_t x, y;
    bool fire;
    uint8_t order;
} controls_row;

typedef struct scenery_row {
    uint16_t id;
    box_columns box;
} scenery_row;

typedef struct ship_row {
    int16_t position[2];
    box_columns hull;
    int16_t scroll;
    uint8_t stage;
    uint8_t shields;
    int32_t cash;
    bool wings, side, rear, laser;
} ship_row;

typedef struct bolt_row {
    uint8_t weapon;
    int16_t position[2];
    box_columns hull;
} bolt_row;

typedef struct body_row {
    uint32_t id;
    uint8_t kind;
    int16_t position[2];
    box_columns hull;
    int16_t health;
    uint32_t owner, parent;
} body_row;

enum incident_type {
    INCIDENT_DAMAGE,
    INCIDENT_HEALING
};
enum kill_cause {
    KILL_SHOT_DOWN,
    KILL_RAMMED,
    KILL_LEFT
};
enum pickup_outcome {
    PICKUP_COLLECTED,
    PICKUP_MISSED,
    PICKUP_BOUGHT
};

/* The row of incident, kill and pickup; `what` is one of the three enums above. */
typedef struct event_row {
    uint8_t what;
    uint32_t id;
    uint8_t kind;
    int16_t amount;
} event_row;

typedef struct forecast_row {
    uint32_t id;
    uint8_t ahead;
    bool exact;
    int16_t position[2];
    box_columns box;
} forecast_row;

typedef struct decision_row {
    uint32_t digest;
    uint8_t goal;
    uint32_t target;
    uint8_t proposed, chosen; /* directions */
    uint8_t maneuver;
    uint8_t horizon;
    bool verified;
    int8_t contact;
    uint8_t fault;
} decision_row;

#endif
