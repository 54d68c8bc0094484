/* The module: joins the level, the world, the animation and the pilot to the host. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "animation/channels.h"
#include "channels.h"
#include "pilot/pilot.h"
#include "scenery.h"
#include "soundness.h"

/* What a snapshot holds. */
typedef struct progress {
    skate_world world;
    skate_pilot pilot;
    skate_animator_snapshot animation; /* filled in only to be saved */
} progress;

typedef struct skate {
    skate_level level;
    skate_animator animator;
    skate_planner *planner;
    progress now;
} skate;

static const rtk_setting settings[] = {
    {"map", RTK_FILE, .help = "a map from retick-import; the built-in park if there is none"},
    {"animation", RTK_FILE, .help = "a set from retick-import clips; the built-in one if none"},
    {"stance", RTK_TEXT, "regular", "which foot leads at the start", .labels = SKATE_STANCE_LABELS},
    {"pedestrians", RTK_I32, "3", "how many walk about", .max = SKATE_MOST_PEDESTRIANS},
    {"vehicles", RTK_I32, "1", "how many drive about", .max = SKATE_MOST_VEHICLES},
    {"revision", RTK_I32, "2", "of the physics and the pilot; a trace keeps the one that it has",
     .min = SKATE_FIRST_REVISION, .max = SKATE_NEWEST_REVISION, .flags = RTK_PINNED},
#define WHOLE(name, fallback, least, most, help) \
    {#name, RTK_I32, #fallback, help, NULL, least, most, 0},
#define REAL(name, fallback, least, most, help) \
    {#name, RTK_F64, #fallback, help, NULL, least, most, 0},
#include "rule_list.h"
};

static void destroy(void *state)
{
    skate *game = state;
    skate_animator_close(&game->animator);
    skate_level_close(&game->level);
    free(game->planner);
    free(game);
}

static void *run_out_of_memory(rtk_host *host)
{
    host->fail(host, "not enough memory");
    return NULL;
}

static bool open_animation(skate *game, rtk_host *host)
{
    size_t size = 0;
    const void *file = host->file(host, "animation", &size);
    rtk_refusal refusal;
    if (skate_animator_open(&game->animator, file, size, &refusal))
        return true;

    char message[sizeof "animation: " + sizeof refusal.reason];
    snprintf(message, sizeof message, "animation: %s", refusal.reason);
    host->fail(host, message);
    return false;
}

static bool declare_channels(skate *game, rtk_host *host)
{
    rtk_channel channels[SKATE_CHANNELS + SKATE_ANIMATION_CHANNELS];
    memcpy(channels, skate_channels, sizeof skate_channels);
    if (!skate_describe_animation(&game->animator, channels + SKATE_CHANNELS))
        return false;

    host->declare(host, SKATE_FRAME_RATE, channels, SKATE_CHANNELS + SKATE_ANIMATION_CHANNELS);
    return true;
}

static void animate(skate *game, rtk_host *host)
{
    const skate_publication *physical = &game->now.world.physical;
    skate_animator_step(&game->animator, physical);
    skate_publish_animation(&game->animator, physical, host, SKATE_CHANNELS);
}

static void *create(rtk_host *host)
{
    skate *game = calloc(1, sizeof *game);
    if (!game)
        return run_out_of_memory(host);
    if (!skate_level_open(&game->level, host)) {
        free(game);
        return NULL;
    }

    if (!open_animation(game, host)) {
        destroy(game);
        return NULL;
    }
    game->planner = skate_planner_new(&game->level);
    if (!game->planner || !declare_channels(game, host) ||
        !skate_publish_scenery(host, &game->level.map)) {
        destroy(game);
        return run_out_of_memory(host);
    }

    bool goofy = strcmp(host->text(host, "stance"), "goofy") == 0;
    skate_decisions decisions;
    skate_world_begin(&game->now.world, &game->level, goofy ? SKATE_GOOFY : SKATE_REGULAR,
                      &decisions);
    skate_pilot_begin(&game->now.pilot, host->seed);
    skate_publish_world(host, &game->level, &game->now.world, &decisions);
    animate(game, host);
    return game;
}

static void step(void *state, rtk_host *host)
{
    skate *game = state;
    skate_input input = skate_read_input(host);
    skate_decisions decisions;
    skate_world_step(&game->now.world, &game->level, &input, &decisions);
    skate_publish_world(host, &game->level, &game->now.world, &decisions);
    animate(game, host);
}

static void pilot(void *state, rtk_host *host)
{
    skate *game = state;
    skate_pilot_drive(&game->now.pilot, game->planner, &game->level, &game->now.world, host);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    skate *game = state;
    game->now.animation = skate_animator_save(&game->animator);
    if (capacity >= sizeof game->now)
        memcpy(buffer, &game->now, sizeof game->now);
    return sizeof game->now;
}

static bool load(void *state, const void *buffer, size_t size)
{
    skate *game = state;
    progress loaded;
    if (size != sizeof loaded)
        return false;

    memcpy(&loaded, buffer, size);
    if (!skate_world_is_sound(&loaded.world, &game->level) ||
        !skate_pilot_is_sound(&loaded.pilot, &game->level) ||
        !skate_animator_load(&game->animator, &loaded.animation))
        return false;

    game->now = loaded;
    return true;
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("skate"),
        .summary = "A skater in a triangle world, with bails, ragdolls and checkpoints",
        .settings = settings,
        .setting_count = sizeof settings / sizeof settings[0],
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
