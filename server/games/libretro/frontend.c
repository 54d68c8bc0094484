#include "frontend.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define DIGEST_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

/* Bits of RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE. */
enum {
    WANT_VIDEO = 1 << 0,
    WANT_AUDIO = 1 << 1,
};

static struct frontend *attached;

static uint64_t mix(uint64_t digest, uint64_t more)
{
    digest = (digest ^ more) * DIGEST_MULTIPLIER;
    return digest ^ digest >> 32;
}

/* Line by line: what lies between the lines is no part of the picture. */
static void take_picture(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    if (!pixels || pixels == RETRO_HW_FRAME_BUFFER_VALID)
        return; /* the same picture again */

    size_t pixel_size =
        attached->pixel_format == RETRO_PIXEL_FORMAT_XRGB8888 ? sizeof(uint32_t) : sizeof(uint16_t);
    uint64_t digest = 0;
    for (unsigned line = 0; line < height; line++)
        digest =
            mix(digest, rtk_checksum((const uint8_t *)pixels + line * pitch, width * pixel_size));
    attached->video = (video_row){width, height, digest};
}

static void take_sample(int16_t left, int16_t right)
{
    attached->audio.samples++;
    attached->audio.digest =
        mix(attached->audio.digest + 1, (uint32_t)(uint16_t)left << 16 | (uint16_t)right);
}

/* One by one, so that it does not matter how the core batches them. */
static size_t take_samples(const int16_t *samples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        take_sample(samples[2 * i], samples[2 * i + 1]);
    return count;
}

static void poll_input(void)
{
}

static int16_t read_mouse(const mouse_row *mouse, unsigned id)
{
    const int16_t values[] = {
        [RETRO_DEVICE_ID_MOUSE_X] = mouse->move[0],
        [RETRO_DEVICE_ID_MOUSE_Y] = mouse->move[1],
        [RETRO_DEVICE_ID_MOUSE_LEFT] = mouse->left,
        [RETRO_DEVICE_ID_MOUSE_RIGHT] = mouse->right,
        [RETRO_DEVICE_ID_MOUSE_WHEELUP] = (int16_t)(mouse->wheel > 0),
        [RETRO_DEVICE_ID_MOUSE_WHEELDOWN] = (int16_t)(mouse->wheel < 0),
        [RETRO_DEVICE_ID_MOUSE_MIDDLE] = mouse->middle,
    };
    if (id >= sizeof values / sizeof *values)
        return 0;
    return values[id];
}

static int16_t read_input(unsigned port, unsigned device, unsigned index, unsigned id)
{
    if (port >= MOST_PLAYERS)
        return 0;

    const pad_row *pad = &attached->pads[port];
    device &= RETRO_DEVICE_MASK;
    if (device == RETRO_DEVICE_KEYBOARD && id < RETROK_LAST)
        return attached->keyboard.keys[id];
    if (device == RETRO_DEVICE_MOUSE)
        return read_mouse(&attached->mouse, id);
    if (device == RETRO_DEVICE_JOYPAD && id < BUTTONS)
        return pad->buttons[id];
    if (device == RETRO_DEVICE_ANALOG && index <= RETRO_DEVICE_INDEX_ANALOG_RIGHT &&
        id <= RETRO_DEVICE_ID_ANALOG_Y)
        return pad->sticks[index][id];
    return 0;
}

__attribute__((format(printf, 2, 3))) static void print_errors(enum retro_log_level level,
                                                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (level >= RETRO_LOG_ERROR)
        vfprintf(stderr, format, arguments);
    va_end(arguments);
}

static const char *system_folder(void)
{
    const char *folder = getenv("LIBRETRO_SYSTEM_DIRECTORY");
    return folder && *folder ? folder : NO_FOLDER;
}

static bool answer_question(unsigned command, void *data)
{
    switch (command) {
    case RETRO_ENVIRONMENT_GET_CAN_DUPE:
        *(bool *)data = true;
        return true;
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
        *(const char **)data = system_folder();
        return true;
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
        *(const char **)data = attached->save_folder;
        return true;
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
        ((struct retro_log_callback *)data)->log = print_errors;
        return true;
    case RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE:
        *(int *)data = WANT_VIDEO | WANT_AUDIO;
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE:
        *(bool *)data = false;
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE: {
        struct retro_variable *variable = data;
        variable->value = variable->key ? options_value(&attached->options, variable->key) : NULL;
        return variable->value != NULL;
    }
    default:
        return false;
    }
}

/* A computer's core reads the mouse as it is. A console's has to have it plugged in. */
static void find_mouse(const struct retro_controller_info *port)
{
    for (uint32_t i = 0; i < attached->players && port->types; i++)
        port++;
    for (unsigned i = port->types ? port->num_types : 0; i-- > 0;) {
        if ((port->types[i].id & RETRO_DEVICE_MASK) == RETRO_DEVICE_MOUSE)
            attached->mouse_device = port->types[i].id;
    }
}

/* What is not answered here, a core must do without. So it offers its options in the oldest form.
 */
static bool environment(unsigned command, void *data)
{
    switch (command) {
    case RETRO_ENVIRONMENT_SHUTDOWN:
        attached->wants_shutdown = true;
        return true;
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        attached->pixel_format = *(const enum retro_pixel_format *)data;
        return attached->pixel_format <= RETRO_PIXEL_FORMAT_RGB565;
    case RETRO_ENVIRONMENT_SET_SUPPORT_NO_GAME:
        attached->needs_no_rom = *(const bool *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_HW_RENDER:
        attached->wants_gpu = true;
        return false;
    case RETRO_ENVIRONMENT_SET_VARIABLES:
        return options_offer(&attached->options, data);
    case RETRO_ENVIRONMENT_SET_MEMORY_MAPS:
        return memory_map_take(&attached->ram.map, data);
    case RETRO_ENVIRONMENT_SET_KEYBOARD_CALLBACK:
        attached->tell_of_key = ((const struct retro_keyboard_callback *)data)->callback;
        return attached->has_keyboard;
    case RETRO_ENVIRONMENT_SET_CONTROLLER_INFO:
        if (attached->has_mouse)
            find_mouse(data);
        return attached->has_mouse;
    default:
        return data && answer_question(command, data);
    }
}

bool frontend_attach(struct frontend *frontend, const struct core *core)
{
    if (attached)
        return false;

    attached = frontend;
    core->set_environment(environment);
    core->set_video_refresh(take_picture);
    core->set_audio_sample(take_sample);
    core->set_audio_sample_batch(take_samples);
    core->set_input_poll(poll_input);
    core->set_input_state(read_input);
    core->init();
    return true;
}

void frontend_detach(const struct core *core)
{
    core->deinit();
    attached = NULL;
}
