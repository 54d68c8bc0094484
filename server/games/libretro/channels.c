#include "channels.h"

#define BUTTON(name, id) RTK_FIELD_AS(name, pad_row, buttons[RETRO_DEVICE_ID_JOYPAD_##id], RTK_BOOL)

enum {
    MOST_OUTPUTS = 4,
};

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

static const rtk_field video_fields[] = {
    {RTK_FIELD(video_row, width, RTK_U32), .unit = "px"},
    {RTK_FIELD(video_row, height, RTK_U32), .unit = "px"},
    {RTK_FIELD(video_row, digest, RTK_U64)},
};

static const rtk_field audio_fields[] = {
    {RTK_FIELD(audio_row, samples, RTK_U32)},
    {RTK_FIELD(audio_row, digest, RTK_U64)},
};

static rtk_channel view_of_ram(const char *name, const struct ram *ram, const rtk_field *fields,
                               uint32_t count)
{
    return (rtk_channel){name, fields, count, ram->size, .max_rows = 1};
}

/* A watch goes before the RAM, so that a report leads with the name that the user gave. */
void channels_declare(rtk_host *host, double frames_per_second, uint32_t players,
                      const struct ram *ram)
{
    static const char *const pads[MOST_PLAYERS] = {"pad", "pad2", "pad3", "pad4"};
    rtk_channel channels[MOST_PLAYERS + MOST_OUTPUTS];
    uint32_t count = 0;
    for (uint32_t port = 0; port < players && port < MOST_PLAYERS; port++)
        channels[count++] = (rtk_channel){RTK_CHANNEL(pads[port], pad_row, pad_fields, 1),
                                          .flags = RTK_INPUT | RTK_HELD};

    if (ram->watches.count)
        channels[count++] = view_of_ram("watch", ram, ram->watch_fields, ram->watches.count);
    if (ram->region_count)
        channels[count++] = view_of_ram("ram", ram, ram->fields, ram->region_count);
    channels[count++] = (rtk_channel){RTK_CHANNEL("video", video_row, video_fields, 1)};
    channels[count++] = (rtk_channel){RTK_CHANNEL("audio", audio_row, audio_fields, 1)};
    host->declare(host, frames_per_second, channels, count);
}

void channels_publish(rtk_host *host, uint32_t players, const struct frontend *frontend)
{
    uint32_t channel = players;
    if (frontend->ram.watches.count)
        host->publish(host, channel++, frontend->ram.row, 1);
    if (frontend->ram.region_count)
        host->publish(host, channel++, frontend->ram.row, 1);
    host->publish(host, channel++, &frontend->video, 1);
    host->publish(host, channel, &frontend->audio, 1);
}
