/* What a player, a script or the pilot tells the skater in a frame. */
#ifndef SKATE_INPUT_H
#define SKATE_INPUT_H

#include <stdbool.h>
#include <stdint.h>

#define SKATE_MOST_COMMANDS 4

typedef struct skate_controls {
    float push;  /* 0 to 1; on foot, walks */
    float steer; /* -1 to 1, positive to the left; in the air, spins */
    float brake; /* 0 to 1 */
    bool ollie;  /* crouches; the board pops on release, or once the crouch is full */
} skate_controls;

enum skate_action {
    SKATE_DO_NOTHING,
    SKATE_DO_BAIL,
    SKATE_DO_STEP_OFF,
    SKATE_DO_STEP_ON,
    SKATE_DO_SWITCH,
    SKATE_DO_SET_MARKER,
    SKATE_DO_TO_MARKER,
    SKATE_DO_TELEPORT
};
#define SKATE_ACTION_LABELS "none|bail|step_off|step_on|switch|set_marker|to_marker|teleport"

typedef struct skate_command {
    uint8_t action;
    uint16_t destination; /* of a teleport: 0 is the start, and the map's locations count from 1 */
} skate_command;

typedef struct skate_input {
    skate_controls controls;
    skate_command commands[SKATE_MOST_COMMANDS];
    uint32_t command_count;
} skate_input;

#endif
