/* The shooter as a retick game: it joins the world, the pilot and the host. See docs/shooter.md. */
#include "channels.h"
#include "level/built_in.h"
#include "level/file.h"
#include "level/generator.h"
#include "publish.h"

#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_PER_SECOND = 30
};

typedef struct shooter {
    level_file file;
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
    {"level", RTK_FILE, .help = "a level as CSV, played in place of the built-in one"},
    {"level_seed", RTK_I32, "0", "play the level that this seed generates; 0 for none", .min = 0,
     .max = INT32_MAX},
    {"revision", RTK_I32, "2", "1 has the hulls and the pilot of the first release",
     .min = REVISION_FIRST, .max = REVISION_NEWEST, .flags = RTK_PINNED},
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

static bool load_level(level_file *file, rtk_host *host, rtk_refusal *refusal)
{
    size_t size;
    const void *csv = host->file(host, "level", &size);
    uint32_t seed = (uint32_t)host->number(host, "level_seed");
    if (csv && seed > 0)
        return rtk_refuse(refusal, "level and level_seed each name a level; give one of them");
    if (csv)
        return level_read(file, csv, size, refusal);
    if (seed == 0)
        return level_read(file, built_in_level, strlen(built_in_level), refusal);

    level_text text;
    level_generate(&text, seed);
    return level_read(file, text.bytes, text.size, refusal);
}

static bool start_world(shooter *game, rtk_host *host, rtk_refusal *refusal)
{
    world_setup setup = {
        .seed = host->seed,
        .first = choice(host, "stage", STARTING_STAGE_LABELS),
        .arms = choice(host, "loadout", LOADOUT_LABELS),
        .revision = (revision)host->number(host, "revision"),
    };
    if (game->file.level.stages[setup.first].task == TASK_NONE)
        return rtk_refuse(refusal, "stage is %s, but this level has no such stage",
                          host->text(host, "stage"));

    world_start(&game->world, &game->file.level, setup);
    return true;
}

static void *create(rtk_host *host)
{
    rtk_refusal refusal = {"out of memory"};
    shooter *game = calloc(1, sizeof *game);
    if (!game || !load_level(&game->file, host, &refusal) || !start_world(game, host, &refusal)) {
        host->fail(host, refusal.reason);
        free(game);
        return NULL;
    }

    game->forecast_stride = (uint32_t)host->number(host, "forecast_stride");
    pilot_init(&game->pilot, choice(host, "predictor", PREDICTOR_LABELS));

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
        .flags = RTK_REWINDS,
        .pilot = fly_pilot,
    };
    return &game;
}
