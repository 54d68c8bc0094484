/* The channels of the physics, the checkpoints and the pilot: their rows, and how the world is
 * turned into them. */
#ifndef SKATE_CHANNELS_H
#define SKATE_CHANNELS_H

#include <retick/game.h>

#include "world.h"

/* In the order declared, which has causes before their effects. */
enum skate_channel {
    SKATE_CONTROLS,
    SKATE_COMMAND,
    SKATE_SCENERY,
    SKATE_EDGE,
    SKATE_CANDIDATE,
    SKATE_RECOVERY,
    SKATE_TRAVEL,
    SKATE_SKATER,
    SKATE_BODY,
    SKATE_CHECKPOINT_SAVED,
    SKATE_CHECKPOINT,
    SKATE_FORECAST,
    SKATE_CHANNELS
};

extern const rtk_channel skate_channels[SKATE_CHANNELS];

#define SKATE_MOST_SCENERY 50000
#define SKATE_MOST_EDGE_ROWS 10000
#define SKATE_MOST_FORECASTS 8

/* Inputs, candidates, recoveries and checkpoints are published as the game's own structs. */

typedef struct skate_scenery_row {
    rtk_triangle vertices;
    uint8_t category;
} skate_scenery_row;

typedef struct skate_skater_row {
    uint8_t state;
    uint8_t stance;
    bool riding_switch;
    uint8_t category;
    uint8_t mishap;
    uint8_t teleport;
    uint32_t state_age;
    uint32_t measurements;
    uint32_t wipeout;
    uint32_t countdown;
    rtk_vec3 com;
    rtk_vec3 root;
    rtk_vec3 velocity;
    float heading;
    float speed;
} skate_skater_row;

enum skate_body_kind {
    SKATE_BOARD_BODY,
    SKATE_RAGDOLL_BODY,
    SKATE_PEDESTRIAN_BODY,
    SKATE_VEHICLE_BODY
};

/* The board has the id 0. */
#define SKATE_FIRST_LIMB_ID 1
#define SKATE_FIRST_CROWD_ID 100

typedef struct skate_body_row {
    int16_t id;
    int16_t parent; /* -1 for none */
    uint8_t kind;
    rtk_body body;
    rtk_box hull;
} skate_body_row;

typedef struct skate_forecast_row {
    uint16_t ahead;
    uint8_t state;
    bool landing; /* the first frame after the present flight */
    bool exact;
    rtk_vec3 com;
    rtk_box box;
} skate_forecast_row;

skate_input skate_read_input(rtk_host *host);
void skate_propose_input(rtk_host *host, const skate_input *input);

void skate_publish_world(rtk_host *host, const skate_level *level, const skate_world *world,
                         const skate_decisions *decisions);

#endif
