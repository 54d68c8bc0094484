/* The shooter as a retick game: it joins the world, the pilot and the host. See docs/shooter.md. */
#include "channels.h"
#include "publish.h"

#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_PER_SECOND = 30
};

typedef struct shooter {
    world world;
    uint32_t forecast_stride;
    observation seen;
    pilot pilot;
} shooter;

static const rtk_setting settings[] = {
    {"stage", RTK_TEXT, "entry", "where to begin", .labels = STARTING_STAGE_LABELS},
    {"loadout", RTK_TEXT, "center",
     "the weapons to begin with; a forward ship can never carry a side or rear shot",
     .labels = LOADOUT_LABELS},
    {"forecast_stride", RTK_I32, "13", "publish body_forecast every this many frames; 0 for never",
     .min = 0, .max = 1000000},
    {"predictor", RTK_TEXT, "model", "linear only extends each body's last velocity",
     .labels = PREDICTOR_LABELS},
};

/* The place of a setting's value among its labels. The host has checked that it is there. */
static int32_t choice(rtk_host *host, const char *setting, const char *labels)
{
    const char *value = host->text(host, setting);
    for (int32_t index = 0; *labels; index++) {
        size_t length = strcspn(labels, "|");
        if (length == strlen(value) && memcmp(labels, value, length) == 0)
            return index;
        labels += length + (labels[length] == '|');
    }
    return 0;
}

static void *create(rtk_host *host)
{
    shooter *game = calloc(1, sizeof *game);
    if (!game) {
        host->fail(host, "out of memory");
        return NULL;
    }

    game->forecast_stride = (uint32_t)host->number(host, "forecast_stride");
    pilot_init(&game->pilot, choice(host, "predictor", PREDICTOR_LABELS));
    world_start(&game->world, &the_level, host->seed, choice(host, "stage", STARTING_STAGE_LABELS),
                choice(host, "loadout", LOADOUT_LABELS));

    host->declare(host, FRAMES_PER_SECOND, shooter_channels, CHANNEL_COUNT);
    publish_scenery(host, game->world.level);
    publish_world(host, &game->world);
    return game;
}

static void step(void *state, rtk_host *host)
{
    shooter *game = state;
    uint32_t count;
    const controls_row *input = host->input(host, CHANNEL_CONTROLS, &count);
    controls held = {
        .stick = {clamp(input->x, -1, 1), clamp(input->y, -1, 1)},
        .fire = input->fire,
        .order = input->order < ORDER_COUNT ? input->order : ORDER_NONE,
    };

    world_step(&game->world, held);
    publish_world(host, &game->world);
    if (world_is_over(&game->world))
        host->finish(host);
}

static void fly_pilot(void *state, rtk_host *host)
{
    shooter *game = state;
    if (world_is_over(&game->world))
        return;

    world_observe(&game->world, &game->seen);
    decision made = pilot_decide(&game->pilot, &game->seen);
    publish_decision(host, &made, &game->pilot.future);
    if (game->forecast_stride > 0 && host->frame % game->forecast_stride == 0)
        publish_forecasts(host, &game->pilot.future);
}

typedef struct snapshot {
    world_state world;
    pilot_memory pilot;
} snapshot;

static size_t save(void *state, void *buffer, size_t capacity)
{
    const shooter *game = state;
    if (capacity >= sizeof(snapshot)) {
        snapshot saved;
        memset(&saved, 0, sizeof saved);
        memcpy(&saved.world, &game->world.now, sizeof saved.world);
        saved.pilot = game->pilot.memory;
        memcpy(buffer, &saved, sizeof saved);
    }
    return sizeof(snapshot);
}

static bool load(void *state, const void *buffer, size_t size)
{
    shooter *game = state;
    snapshot saved;
    if (size != sizeof saved)
        return false;

    memcpy(&saved, buffer, sizeof saved);
    if (!world_state_is_sound(&saved.world, game->world.level) ||
        !pilot_memory_is_sound(&saved.pilot))
        return false;

    memcpy(&game->world.now, &saved.world, sizeof saved.world);
    game->pilot.memory = saved.pilot;
    return true;
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("shooter"),
        .summary = "A scrolling shooter whose pilot predicts the world and checks each move",
        .settings = settings,
        .setting_count = sizeof settings / sizeof settings[0],
        .create = create,
        .step = step,
        .destroy = free,
        .save = save,
        .load = load,
        .pilot = fly_pilot,
    };
    return &game;
}
