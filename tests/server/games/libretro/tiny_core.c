/* A libretro core whose every output can be worked out by hand. Its RAM holds the frame count, the
 * buttons of two pads, a stick, its one option, the ROM's first byte, and what else the enum
 * names. */
#include <libretro.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

/* The first are places in RAM. The frame count, each pad and the stick take two bytes. */
enum {
    FRAMES,
    PADS = 2,
    STICK = 6,
    OPTION = 8,
    ROM = 9,
    RESETS,
    KEY_IS_DOWN,
    KEY_EVENTS,
    CHARACTER,
    MOUSE,
    MOUSE_BUTTON = MOUSE + 2,
    MOUSE_PORT,
    SECOND,
    SAVES = SECOND + 2, /* how many it has found and made */
    ROM_NAME,
    RAM_BYTES = 64,
    MIRRORS = 0xe000, /* the bits that choose the RAM; the rest mirror it */
    MAPPED_AT = 0xc000,
    BUTTONS = 16,
    WIDTH = 4,
    PITCH = 8,
};

static uint8_t ram[RAM_BYTES];
static retro_environment_t environment;
static retro_video_refresh_t show;
static retro_audio_sample_batch_t sound;
static retro_input_state_t input;

/* A ROM that begins with M tells of its RAM by a memory map, one with B in both ways, and one with
 * N not at all. One with S shuts down. */
static bool is_mapped(void)
{
    return ram[ROM] == 'M' || ram[ROM] == 'B';
}

static bool has_system_ram(void)
{
    return ram[ROM] != 'M' && ram[ROM] != 'N';
}

static void put(int address, uint16_t value)
{
    memcpy(ram + address, &value, sizeof value);
}

static void take_key(bool down, unsigned key, uint32_t character, uint16_t modifiers)
{
    (void)key;
    (void)modifiers;
    ram[KEY_EVENTS]++;
    if (down)
        ram[CHARACTER] = (uint8_t)character;
}

static void count_saves(void)
{
    const char *folder;
    char path[FILENAME_MAX];
    environment(RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY, (void *)&folder);
    snprintf(path, sizeof path, "%s/tiny.sav", folder);
    FILE *file = fopen(path, "a");
    if (file) {
        fputc(0, file);
        ram[SAVES] = (uint8_t)ftell(file);
        fclose(file);
    }
}

void retro_set_environment(retro_environment_t given)
{
    static struct retro_variable variables[] = {{"tiny_speed", "Speed; slow|very fast"}, {0}};
    environment = given;
    environment(RETRO_ENVIRONMENT_SET_VARIABLES, variables);

    static const struct retro_controller_description mouse = {"Mouse", RETRO_DEVICE_MOUSE};
    struct retro_controller_info ports[] = {{&mouse, 1}, {&mouse, 1}, {0}};
    environment(RETRO_ENVIRONMENT_SET_CONTROLLER_INFO, ports);
    environment(RETRO_ENVIRONMENT_SET_KEYBOARD_CALLBACK,
                &(struct retro_keyboard_callback){take_key});
}

void retro_get_system_info(struct retro_system_info *info)
{
    *info = (struct retro_system_info){"tiny", "1", "bin", .need_fullpath = true};
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){.timing.fps = 50};
}

bool retro_load_game(const struct retro_game_info *game)
{
    FILE *file = fopen(game->path, "rb");
    bool loaded = file && fread(ram + ROM, 1, 1, file) == 1;
    if (file)
        fclose(file);

    snprintf((char *)ram + ROM_NAME, RAM_BYTES - ROM_NAME, "%s", strrchr(game->path, '/') + 1);
    count_saves();

    struct retro_variable speed = {"tiny_speed", NULL};
    environment(RETRO_ENVIRONMENT_GET_VARIABLE, &speed);
    ram[OPTION] = (uint8_t)strlen(speed.value);

    struct retro_memory_descriptor descriptor = {
        .ptr = ram, .start = MAPPED_AT, .select = MIRRORS, .len = RAM_BYTES};
    if (is_mapped())
        environment(RETRO_ENVIRONMENT_SET_MEMORY_MAPS, &(struct retro_memory_map){&descriptor, 1});
    return loaded;
}

void retro_run(void)
{
    uint16_t frame = (uint16_t)(ram[FRAMES] + (ram[FRAMES + 1] << 8) + 1);
    put(FRAMES, frame);
    put(STICK, (uint16_t)input(0, RETRO_DEVICE_ANALOG, RETRO_DEVICE_INDEX_ANALOG_RIGHT, 1));
    put(MOUSE, (uint16_t)input(1, RETRO_DEVICE_MOUSE, 0, RETRO_DEVICE_ID_MOUSE_Y));
    put(SECOND, (uint16_t)time(NULL));
    ram[MOUSE_BUTTON] = (uint8_t)input(1, RETRO_DEVICE_MOUSE, 0, RETRO_DEVICE_ID_MOUSE_RIGHT);
    ram[KEY_IS_DOWN] = (uint8_t)input(0, RETRO_DEVICE_KEYBOARD, 0, RETROK_q);
    for (int port = 0; port < 2; port++) {
        uint16_t buttons = 0;
        for (int id = 0; id < BUTTONS; id++)
            buttons |= (uint16_t)(input(port, RETRO_DEVICE_JOYPAD, 0, id) << id);
        put(PADS + 2 * port, buttons);
    }

    /* The picture changes every tenth frame, and what lies beside it on every frame. */
    uint16_t pixels[2][PITCH] = {{frame / 10, [WIDTH] = frame}};
    show(frame % 2 ? NULL : pixels, WIDTH, 2, sizeof pixels[0]);
    sound((int16_t[]){0, (int16_t)(frame / 20)}, 1);
    if (ram[ROM] == 'S' && frame == 7)
        environment(RETRO_ENVIRONMENT_SHUTDOWN, NULL);
}

void retro_reset(void)
{
    ram[RESETS]++;
    put(FRAMES, 0);
}

void *retro_get_memory_data(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM && has_system_ram() ? ram : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    return retro_get_memory_data(id) ? sizeof ram : 0;
}

size_t retro_serialize_size(void)
{
    return sizeof ram;
}

bool retro_serialize(void *data, size_t size)
{
    return size == sizeof ram && memcpy(data, ram, size);
}

bool retro_unserialize(const void *data, size_t size)
{
    return size == sizeof ram && memcpy(ram, data, size);
}

unsigned retro_api_version(void)
{
    return RETRO_API_VERSION;
}

void retro_init(void)
{
    memset(ram, 0, sizeof ram);
}

void retro_set_video_refresh(retro_video_refresh_t given)
{
    show = given;
}

void retro_set_audio_sample_batch(retro_audio_sample_batch_t given)
{
    sound = given;
}

void retro_set_input_state(retro_input_state_t given)
{
    input = given;
}

void retro_set_audio_sample(retro_audio_sample_t unused)
{
    (void)unused;
}

void retro_set_input_poll(retro_input_poll_t unused)
{
    (void)unused;
}

void retro_set_controller_port_device(unsigned port, unsigned device)
{
    if (device == RETRO_DEVICE_MOUSE)
        ram[MOUSE_PORT] = (uint8_t)port;
}

void retro_unload_game(void)
{
}

void retro_deinit(void)
{
}
