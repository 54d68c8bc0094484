/* The race as a retick game: its settings and callbacks. */
#include <retick/game.h>
#include <retick/math.h>

#include <stdlib.h>
#include <string.h>

#include "channels.h"
#include "forecast.h"
#include "scenery.h"
#include "snapshot.h"
#include "tracks.h"

enum {
    MOST_LAPS = 10000
};

static const rtk_setting settings[] = {
    {"circuit", RTK_FILE, .help = "a center line as CSV, raced on in place of the built-in track"},
    {"track", RTK_TEXT, "dirt", .help = "the built-in circuit", .labels = TRACK_NAMES},
    {"cars", RTK_I32, "8", .help = "how many cars, car 0 included", .min = 1, .max = MOST_CARS},
    {"laps", RTK_I32, "3", .help = "how many laps to the finish", .min = 1, .max = MOST_LAPS},
    {"surface_pace", RTK_BOOL, "on", .help = "drivers slow down for dirt and for damage"},
};

static bool load_circuit(circuit *track, rtk_host *host, rtk_refusal *refusal)
{
    size_t size;
    const void *csv = host->file(host, "circuit", &size);
    if (csv)
        return circuit_read(track, csv, size, refusal);

    const char *built_in = track_named(host->text(host, "track"));
    if (!built_in)
        return rtk_refuse(refusal, "track must be one of %s", TRACK_NAMES);
    return circuit_read(track, built_in, strlen(built_in), refusal);
}

static bool declare_with_scenery(const circuit *track, rtk_host *host)
{
    uint32_t count = scenery_draw(track, NULL);
    scenery_row *rows = calloc(count, sizeof(*rows));
    if (!rows)
        return false;

    scenery_draw(track, rows);
    channels_declare(host, count);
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
    if (!game || !load_circuit(&game->track, host, &refusal) ||
        !declare_with_scenery(&game->track, host)) {
        host->fail(host, refusal.reason);
        destroy(game);
        return NULL;
    }

    game->seed = host->seed;
    game->car_count = rtk_to_int(host->number(host, "cars"));
    game->laps = (uint32_t)rtk_to_int(host->number(host, "laps"));
    game->surface_pace = host->number(host, "surface_pace") != 0;
    race_line_up(game);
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
        .summary = "Cars on a circuit, with rivals that slow for dirt and for their own damage",
        .settings = settings,
        .setting_count = sizeof(settings) / sizeof(settings[0]),
        .create = create,
        .step = step,
        .destroy = destroy,
        .save = save,
        .load = load,
        .pilot = pilot,
    };
    return &game;
}
