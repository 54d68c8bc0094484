#include "channels.h"

#define BUTTON(name, id) RTK_FIELD_AS(name, pad_row, buttons[RETRO_DEVICE_ID_JOYPAD_##id], RTK_BOOL)

enum {
    MOST_INPUTS = MOST_PLAYERS + 3,
    MOST_OUTPUTS = 4,
};

typedef struct reset_row {
    bool pressed;
} reset_row;

static const rtk_field pad_fields[] = {
    {BUTTON("up", UP)},
    {BUTTON("down", DOWN)},
    {BUTTON("left", LEFT)},
    {BUTTON("right", RIGHT)},
    {BUTTON("a", A)},
    {BUTTON("b", B)},
    {BUTTON("x", X)},
    {BUTTON("y", Y)},
    {BUTTON("select", SELECT)},
    {BUTTON("start", START)},
    {BUTTON("l", L)},
    {BUTTON("r", R)},
    {BUTTON("l2", L2)},
    {BUTTON("r2", R2)},
    {BUTTON("l3", L3)},
    {BUTTON("r3", R3)},
    {RTK_FIELD_AS("left_stick", pad_row, sticks[RETRO_DEVICE_INDEX_ANALOG_LEFT], RTK_I16)},
    {RTK_FIELD_AS("right_stick", pad_row, sticks[RETRO_DEVICE_INDEX_ANALOG_RIGHT], RTK_I16)},
};

static const rtk_field mouse_fields[] = {
    {RTK_FIELD(mouse_row, move, RTK_I16)},
    {RTK_FIELD(mouse_row, wheel, RTK_I8), .min = -1, .max = 1},
    {RTK_FIELD(mouse_row, left, RTK_BOOL)},
    {RTK_FIELD(mouse_row, right, RTK_BOOL)},
    {RTK_FIELD(mouse_row, middle, RTK_BOOL)},
};

static const rtk_field reset_fields[] = {
    {RTK_FIELD(reset_row, pressed, RTK_BOOL)},
};

static const rtk_field video_fields[] = {
    {RTK_FIELD(video_row, width, RTK_U32), .unit = "px"},
    {RTK_FIELD(video_row, height, RTK_U32), .unit = "px"},
    {RTK_FIELD(video_row, digest, RTK_U64)},
};

static const rtk_field audio_fields[] = {
    {RTK_FIELD(audio_row, samples, RTK_U32)},
    {RTK_FIELD(audio_row, digest, RTK_U64)},
};

static uint32_t list_inputs(rtk_channel *channels, const struct frontend *frontend)
{
    static const char *const pads[MOST_PLAYERS] = {"pad", "pad2", "pad3", "pad4"};
    uint32_t count = 0;
    for (uint32_t port = 0; port < frontend->players && port < MOST_PLAYERS; port++)
        channels[count++] = (rtk_channel){RTK_CHANNEL(pads[port], pad_row, pad_fields, 1),
                                          .flags = RTK_INPUT | RTK_HELD};
    if (frontend->has_keyboard)
        channels[count++] = keyboard_channel();
    if (frontend->has_mouse)
        channels[count++] = (rtk_channel){RTK_CHANNEL("mouse", mouse_row, mouse_fields, 1),
                                          .flags = RTK_INPUT | RTK_HELD};
    if (frontend->has_reset)
        channels[count++] =
            (rtk_channel){RTK_CHANNEL("reset", reset_row, reset_fields, 1), .flags = RTK_INPUT};
    return count;
}

/* A watch goes before the RAM, so that a report leads with the name that the user gave. */
void channels_declare(rtk_host *host, double frames_per_second, const struct frontend *frontend)
{
    const struct watches *watches = &frontend->watches;
    const struct ram *ram = &frontend->ram;
    rtk_channel channels[MOST_INPUTS + MOST_OUTPUTS];
    uint32_t count = list_inputs(channels, frontend);
    if (watches->list.count)
        channels[count++] = (rtk_channel){"watch", watches->fields, watches->list.count,
                                          sizeof watches->row, .max_rows = 1};
    if (frontend->shows_ram)
        channels[count++] =
            (rtk_channel){"ram", ram->fields, ram->region_count, ram->size, .max_rows = 1};
    channels[count++] = (rtk_channel){RTK_CHANNEL("video", video_row, video_fields, 1)};
    channels[count++] = (rtk_channel){RTK_CHANNEL("audio", audio_row, audio_fields, 1)};
    host->declare(host, frames_per_second, channels, count);
}

bool channels_take_inputs(rtk_host *host, struct frontend *frontend)
{
    uint32_t channel = 0;
    for (; channel < frontend->players; channel++)
        frontend->pads[channel] = *(const pad_row *)host->input(host, channel, NULL);
    if (frontend->has_keyboard)
        frontend->keyboard = *(const keyboard_row *)host->input(host, channel++, NULL);
    if (frontend->has_mouse)
        frontend->mouse = *(const mouse_row *)host->input(host, channel++, NULL);

    uint32_t count = 0;
    const reset_row *reset = frontend->has_reset ? host->input(host, channel, &count) : NULL;
    return count > 0 && reset->pressed;
}

void channels_publish(rtk_host *host, const struct frontend *frontend)
{
    uint32_t channel =
        frontend->players + frontend->has_keyboard + frontend->has_mouse + frontend->has_reset;
    if (frontend->watches.list.count)
        host->publish(host, channel++, frontend->watches.row, 1);
    if (frontend->shows_ram)
        host->publish(host, channel++, frontend->ram.row, 1);
    host->publish(host, channel++, &frontend->video, 1);
    host->publish(host, channel, &frontend->audio, 1);
}
