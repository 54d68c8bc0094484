/* The game `libretro`: any libretro core, with no window and no sound. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "channels.h"

static const rtk_setting settings[] = {
    {.name = "core", .type = RTK_TEXT, .help = "An installed core's name, such as nestopia."},
    {.name = "rom", .type = RTK_FILE, .help = "The game to load. The trace embeds it."},
    {.name = "options", .type = RTK_TEXT, .help = "The core's own, as key=value,key=value."},
    {.name = "watch", .type = RTK_TEXT, .help = "Named addresses, as lives=0x75a,score=0x7d7:u16."},
    {.name = "players",
     .type = RTK_I32,
     .fallback = "1",
     .min = 1,
     .max = MOST_PLAYERS,
     .help = "How many pads are plugged in."},
    {.name = "snapshots",
     .type = RTK_BOOL,
     .fallback = "off",
     .help = "Seek by the core's saved states. Only for a core that passes retick check with it."},
};

typedef struct emulator {
    struct core core;
    struct frontend frontend;
    uint32_t players;
    bool has_snapshots;
    bool attached;
    bool loaded;
} emulator;

static void destroy(void *state)
{
    emulator *game = state;
    if (game->loaded)
        game->core.unload_game();
    if (game->attached)
        frontend_detach(&game->core);
    core_close(&game->core);
    ram_close(&game->frontend.ram);
    options_free(&game->frontend.options);
    free(game);
}

static bool start_core(emulator *game, rtk_host *host, rtk_refusal *refusal)
{
    if (!list_parse(&game->frontend.options.chosen, "options", host->text(host, "options"),
                    refusal) ||
        !core_open(&game->core, host->text(host, "core"), refusal))
        return false;

    game->attached = frontend_attach(&game->frontend, &game->core);
    return game->attached || rtk_refuse(refusal, "a process can run only one core at a time");
}

static bool load_rom(emulator *game, rtk_host *host, rtk_refusal *refusal)
{
    size_t size;
    const void *rom = host->file(host, "rom", &size);
    if (!rom && !game->frontend.needs_no_rom)
        return rtk_refuse(refusal, "this core needs a ROM: --set rom=FILE");

    game->loaded = core_load_rom(&game->core, host->text(host, "rom"), rom, size, refusal);
    if (!game->loaded && game->frontend.wants_gpu)
        return rtk_refuse(refusal,
                          "this core needs a GPU; see if its options have a software renderer");
    return game->loaded;
}

static void publish(emulator *game, rtk_host *host)
{
    ram_read(&game->frontend.ram, &game->core);
    channels_publish(host, game->players, &game->frontend);
    game->frontend.audio = (audio_row){0};
}

static void power_on(emulator *game, rtk_host *host)
{
    /* Some cores ignore a pad until they are told of it. */
    for (uint32_t port = 0; port < game->players; port++)
        game->core.set_controller_port_device(port, RETRO_DEVICE_JOYPAD);
    if (game->core.get_memory_size(RETRO_MEMORY_RTC) > 0)
        fputs("libretro: this cartridge has a clock, so its runs may differ\n", stderr);

    struct retro_system_av_info av = {0};
    game->core.get_system_av_info(&av);
    channels_declare(host, av.timing.fps, game->players, &game->frontend.ram);
    publish(game, host);
}

static void *create(rtk_host *host)
{
    emulator *game = calloc(1, sizeof *game);
    if (!game)
        return NULL;
    game->players = (uint32_t)host->number(host, "players");
    game->has_snapshots = host->number(host, "snapshots") != 0;

    rtk_refusal refusal;
    if (start_core(game, host, &refusal) && load_rom(game, host, &refusal) &&
        options_check(&game->frontend.options, &refusal) &&
        ram_open(&game->frontend.ram, &game->core, host->text(host, "watch"), &refusal)) {
        power_on(game, host);
        return game;
    }

    host->fail(host, refusal.reason);
    destroy(game);
    return NULL;
}

static void step(void *state, rtk_host *host)
{
    emulator *game = state;
    for (uint32_t port = 0; port < game->players; port++)
        game->frontend.pads[port] = *(const pad_row *)host->input(host, port, NULL);

    game->core.run();
    publish(game, host);
    if (game->frontend.wants_shutdown)
        host->finish(host);
}

/* The latest picture goes first, as the core may ask for it to be shown again. */
static size_t save(void *state, void *buffer, size_t capacity)
{
    emulator *game = state;
    size_t size = game->has_snapshots ? game->core.serialize_size() : 0;
    if (size == 0)
        return 0;
    if (capacity < sizeof(video_row) + size)
        return sizeof(video_row) + size;

    memcpy(buffer, &game->frontend.video, sizeof(video_row));
    uint8_t *saved = memset((uint8_t *)buffer + sizeof(video_row), 0, size);
    return game->core.serialize(saved, size) ? sizeof(video_row) + size : 0;
}

static bool load(void *state, const void *buffer, size_t size)
{
    emulator *game = state;
    if (size <= sizeof(video_row))
        return false;

    memcpy(&game->frontend.video, buffer, sizeof(video_row));
    return game->core.unserialize((const uint8_t *)buffer + sizeof(video_row),
                                  size - sizeof(video_row));
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("libretro"),
        .summary = "Any libretro core, headless: its RAM, and digests of its picture and sound",
        .settings = settings,
        .setting_count = sizeof settings / sizeof *settings,
        .create = create,
        .step = step,
        .destroy = destroy,
        .save = save,
        .load = load,
    };
    return &game;
}
