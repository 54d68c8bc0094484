/* A race from the grid to the finish, a frame at a time. It knows nothing of the host. */
#ifndef RACE_RACE_H
#define RACE_RACE_H

#include "contact.h"
#include "driver.h"

enum {
    COUNTDOWN_FRAMES = 3 * FRAME_RATE
};

enum action {
    ACTION_PAUSE,
    ACTION_RESUME,
    ACTION_RESTART,
    ACTION_RECOVER,
};
#define ACTIONS "pause|resume|restart|recover"

enum phase {
    PHASE_COUNTDOWN,
    PHASE_RACING,
    PHASE_PAUSED,
    PHASE_FINISHED,
};
#define PHASES "countdown|racing|paused|finished"

enum recovery_outcome {
    RECOVERY_NONE,
    RECOVERY_PLACED,
    RECOVERY_BLOCKED,
};

/* All that changes, as plain data: a snapshot is a copy of this. */
typedef struct race_state {
    field all;
    driver drivers[MOST_CARS]; /* car 0's runs too, but only the pilot passes on what it decides */
    uint32_t clock;            /* frames since the grid, less those paused */
    bool paused;
} race_state;

/* What happened to one car in the last frame. */
typedef struct car_news {
    impact contact;    /* if one was accepted */
    float lap_seconds; /* if it completed one */
    uint8_t recovery;
    bool began_to_spin;
    bool changed_tactic;
} car_news;

typedef struct race {
    /* Settings. */
    circuit track;
    uint64_t seed;
    int car_count;
    uint32_t laps;
    bool surface_pace;
    pace_rules pace;
    float lunges;
    enum revision revision;

    race_state state;

    /* Of the last frame. */
    decision decisions[MOST_CARS];
    car_news news[MOST_CARS];
} race;

/* Call once the settings are filled in. Every session starts here, a replay too. False if out of
 * memory. */
bool race_line_up(race *game);

/* Runs one frame: the player's actions in their order, the drivers, then the world. */
void race_step(race *game, controls player, const uint8_t *actions, uint32_t action_count);

/* What car 0's driver will decide in the next frame, if the player takes no action. */
decision race_advise_player(const race *game);

enum phase race_phase(const race *game);

/* Since the start signal; negative during the countdown. */
double race_seconds(const race *game);

#endif
