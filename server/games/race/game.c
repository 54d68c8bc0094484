/* The race as a retick game: its callbacks. */
#include <retick/game.h>

#include <stdlib.h>

#include "channels.h"
#include "forecast.h"
#include "scenery.h"
#include "settings.h"
#include "snapshot.h"

static bool declare_with_scenery(const race *game, rtk_host *host)
{
    const circuit *track = &game->track;
    uint32_t count = scenery_draw(track, NULL);
    scenery_row *rows = calloc(count, sizeof(*rows));
    if (!rows)
        return false;

    scenery_draw(track, rows);
    channels_declare(host, count, game->revision);
    host->publish(host, CHANNEL_SCENERY, rows, count);
    free(rows);
    return true;
}

static void destroy(void *state)
{
    race *game = state;
    if (game)
        circuit_free(&game->track);
    free(game);
}

static void *create(rtk_host *host)
{
    rtk_refusal refusal = {"out of memory"};
    race *game = calloc(1, sizeof(*game));
    if (!game || !settings_read(game, host, &refusal) || !race_line_up(game) ||
        !declare_with_scenery(game, host)) {
        host->fail(host, refusal.reason);
        destroy(game);
        return NULL;
    }

    publish_world(host, game);
    return game;
}

static void step(void *state, rtk_host *host)
{
    race *game = state;
    uint32_t count;
    const controls *player = host->input(host, CHANNEL_CONTROLS, &count);
    const uint8_t *actions = host->input(host, CHANNEL_COMMAND, &count);
    _Static_assert(sizeof(command_row) == sizeof(*actions), "a command is just its action");

    race_step(game, *player, actions, count);
    publish_drivers(host, game);
    publish_world(host, game);
    if (race_phase(game) == PHASE_FINISHED)
        host->finish(host);
}

static void pilot(void *state, rtk_host *host)
{
    const race *game = state;
    decision advice = race_advise_player(game);
    host->publish(host, CHANNEL_CONTROLS, &advice.command, 1);
    if (advice.wants_recovery)
        host->publish(host, CHANNEL_COMMAND, &(command_row){ACTION_RECOVER}, 1);

    forecast rows[MOST_CARS];
    forecast_cars(game, rows);
    host->publish(host, CHANNEL_FORECAST, rows, (uint32_t)game->car_count);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    return snapshot_save(state, buffer, capacity);
}

static bool load(void *state, const void *buffer, size_t size)
{
    return snapshot_load(state, buffer, size);
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("race"),
        .summary =
            "Cars on a circuit, with rivals that race each other and slow for dirt and damage",
        .settings = race_settings,
        .setting_count = SETTING_COUNT,
        .create = create,
        .step = step,
        .destroy = destroy,
        .save = save,
        .load = load,
        .flags = RTK_REWINDS,
        .pilot = pilot,
    };
    return &game;
}
