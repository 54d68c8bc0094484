/* The game `libretro`: any libretro core, with no window and no sound. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "channels.h"
#include "scratch.h"

/* Before it, the core met a ROM called rom.EXTENSION, and had nowhere to save. */
#define REVISION_WITH_FILES 2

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
    {.name = "keyboard",
     .type = RTK_BOOL,
     .fallback = "off",
     .help = "Add the input channel keyboard."},
    {.name = "mouse", .type = RTK_BOOL, .fallback = "off", .help = "Add the input channel mouse."},
    {.name = "reset",
     .type = RTK_BOOL,
     .fallback = "off",
     .help = "Add the input channel reset, for the machine's reset button."},
    {.name = "ram",
     .type = RTK_TEXT,
     .fallback = "system",
     .labels = RAM_SOURCE_LABELS,
     .help = "Publish the system RAM, all RAM by the machine's addresses, or the saved state."},
    {.name = "revision",
     .type = RTK_I32,
     .fallback = "2",
     .min = 1,
     .max = REVISION_WITH_FILES,
     .flags = RTK_PINNED,
     .help = "1 hides the ROM's name from the core, and gives it no save folder."},
};

typedef struct emulator {
    struct core core;
    struct frontend frontend;
    struct scratch scratch;
    char rom_path[PATH_MAX]; /* a core may keep the pointer */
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
    scratch_close(&game->scratch);
    watches_free(&game->frontend.watches);
    options_free(&game->frontend.options);
    free(game);
}

static bool read_settings(emulator *game, rtk_host *host, rtk_refusal *refusal)
{
    struct frontend *frontend = &game->frontend;
    game->has_snapshots = host->number(host, "snapshots") != 0;
    frontend->players = (uint32_t)host->number(host, "players");
    frontend->has_keyboard = host->number(host, "keyboard") != 0;
    frontend->has_mouse = host->number(host, "mouse") != 0;
    frontend->has_reset = host->number(host, "reset") != 0;
    return list_parse(&frontend->options.chosen, "options", host->text(host, "options"), refusal) &&
           watches_parse(&frontend->watches, host->text(host, "watch"), refusal);
}

/* The name may come out of a trace, so it must not lead out of the folder. */
static void name_files(emulator *game, rtk_host *host)
{
    bool has_files = host->number(host, "revision") >= REVISION_WITH_FILES;
    const char *name = host->text(host, "rom");
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;

    const char *dot = strrchr(name, '.');
    bool keeps_name = has_files && name[strspn(name, ".")] != '\0';
    snprintf(game->rom_path, sizeof game->rom_path, "%s/%s%.*s", game->scratch.roms,
             keeps_name ? "" : "rom", NAME_MAX,
             keeps_name ? name
             : dot      ? dot
                        : "");
    game->frontend.save_folder = has_files ? game->scratch.saves : NO_FOLDER;
}

static bool start_core(emulator *game, rtk_host *host, rtk_refusal *refusal)
{
    if (!core_open(&game->core, host->text(host, "core"), refusal) ||
        !scratch_open(&game->scratch, refusal))
        return false;

    name_files(game, host);
    game->attached = frontend_attach(&game->frontend, &game->core);
    return game->attached || rtk_refuse(refusal, "a process can run only one core at a time");
}

static bool load_rom(emulator *game, rtk_host *host, rtk_refusal *refusal)
{
    size_t size;
    const void *rom = host->file(host, "rom", &size);
    if (!rom && !game->frontend.needs_no_rom)
        return rtk_refuse(refusal, "this core needs a ROM: --set rom=FILE");

    game->loaded = core_load_rom(&game->core, game->rom_path, rom, size, refusal);
    if (!game->loaded && game->frontend.wants_gpu)
        return rtk_refuse(refusal,
                          "this core needs a GPU; see if its options have a software renderer");
    return game->loaded;
}

/* Where a core shows no RAM, the watches read its saved state. */
static bool find_ram(emulator *game, rtk_host *host, rtk_refusal *refusal)
{
    struct frontend *frontend = &game->frontend;
    struct ram *ram = &frontend->ram;
    if (!ram_open(ram, &game->core, (enum ram_source)host->number(host, "ram"), refusal))
        return false;

    frontend->shows_ram = ram->region_count > 0;
    if (!frontend->shows_ram && frontend->watches.list.count > 0) {
        ram_close(ram);
        if (!ram_open(ram, &game->core, RAM_STATE, refusal))
            return false;
    }
    return watches_check(&frontend->watches, ram, refusal);
}

static void publish(emulator *game, rtk_host *host)
{
    ram_read(&game->frontend.ram, &game->core);
    watches_read(&game->frontend.watches, &game->frontend.ram);
    channels_publish(host, &game->frontend);
    game->frontend.audio = (audio_row){0};
}

static void power_on(emulator *game, rtk_host *host)
{
    /* Some cores ignore a pad until they are told of it. */
    const struct frontend *frontend = &game->frontend;
    for (uint32_t port = 0; port < frontend->players; port++)
        game->core.set_controller_port_device(port, RETRO_DEVICE_JOYPAD);
    if (frontend->mouse_device)
        game->core.set_controller_port_device(frontend->players, frontend->mouse_device);

    struct retro_system_av_info av = {0};
    game->core.get_system_av_info(&av);
    channels_declare(host, av.timing.fps, frontend);
    publish(game, host);
}

static void *create(rtk_host *host)
{
    emulator *game = calloc(1, sizeof *game);
    if (!game)
        return NULL;

    rtk_refusal refusal;
    if (read_settings(game, host, &refusal) && start_core(game, host, &refusal) &&
        load_rom(game, host, &refusal) && options_check(&game->frontend.options, &refusal) &&
        find_ram(game, host, &refusal)) {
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
    struct frontend *frontend = &game->frontend;
    keyboard_row keys_before = frontend->keyboard;
    if (channels_take_inputs(host, frontend))
        game->core.reset();
    if (frontend->tell_of_key)
        keyboard_tell(frontend->tell_of_key, &keys_before, &frontend->keyboard);

    game->core.run();
    publish(game, host);
    if (frontend->wants_shutdown)
        host->finish(host);
}

/* It goes before the core's own state. The core may ask for the picture to be shown again, and is
 * told only of the keys that change. */
struct preface {
    video_row video;
    keyboard_row keyboard;
};

static size_t preface_size(const emulator *game)
{
    return sizeof(video_row) + (game->frontend.has_keyboard ? sizeof(keyboard_row) : 0);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    emulator *game = state;
    size_t start = preface_size(game);
    size_t size = game->has_snapshots ? game->core.serialize_size() : 0;
    if (size == 0)
        return 0;
    if (capacity < start + size)
        return start + size;

    memcpy(buffer, &(struct preface){game->frontend.video, game->frontend.keyboard}, start);
    uint8_t *saved = memset((uint8_t *)buffer + start, 0, size);
    return game->core.serialize(saved, size) ? start + size : 0;
}

static bool load(void *state, const void *buffer, size_t size)
{
    emulator *game = state;
    struct preface preface = {0};
    size_t start = preface_size(game);
    if (size <= start)
        return false;

    memcpy(&preface, buffer, start);
    game->frontend.video = preface.video;
    game->frontend.keyboard = preface.keyboard;
    return game->core.unserialize((const uint8_t *)buffer + start, size - start);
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
        .flags = RTK_ONE_SESSION | RTK_VIRTUAL_CLOCK | RTK_EMBEDS_ANYWAY,
    };
    return &game;
}
