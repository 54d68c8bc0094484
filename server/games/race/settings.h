/* The race's settings. docs/race.md explains them. */
#ifndef RACE_SETTINGS_H
#define RACE_SETTINGS_H

#include <retick/game.h>

#include "race.h"

enum {
    SETTING_COUNT = 18
};

extern const rtk_setting race_settings[SETTING_COUNT];

/* Fills in a race's settings, its circuit among them. Call circuit_free() in any case. */
bool settings_read(race *game, rtk_host *host, rtk_refusal *refusal);

#endif
