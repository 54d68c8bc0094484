/* What a core calls back: it asks for its surroundings and its input, and hands over its picture
 * and its sound, of which only digests are kept. */
#ifndef LIBRETRO_FRONTEND_H
#define LIBRETRO_FRONTEND_H

#include "keyboard.h"
#include "options.h"
#include "watches.h"

/* Nothing is read from here, or written. */
#define NO_FOLDER "/nonexistent"

enum {
    MOST_PLAYERS = 4,
    BUTTONS = RETRO_DEVICE_ID_JOYPAD_R3 + 1,
};

typedef struct pad_row {
    bool buttons[BUTTONS];
    int16_t sticks[2][2]; /* left and right; x and y */
} pad_row;

typedef struct mouse_row {
    int16_t move[2];
    int8_t wheel;
    bool left;
    bool right;
    bool middle;
} mouse_row;

typedef struct video_row {
    uint32_t width;
    uint32_t height;
    uint64_t digest;
} video_row;

typedef struct audio_row {
    uint32_t samples; /* for each of the two sides */
    uint64_t digest;
} audio_row;

struct frontend {
    struct options options;
    struct ram ram;
    bool shows_ram; /* it is published, and not only watched */
    struct watches watches;
    const char *save_folder;

    /* What is plugged in. */
    uint32_t players;
    bool has_keyboard;
    bool has_mouse;
    bool has_reset;
    retro_keyboard_event_t tell_of_key; /* if the core asks to be told */
    unsigned mouse_device;              /* if the core offers one for the port after the pads */

    pad_row pads[MOST_PLAYERS];
    keyboard_row keyboard;
    mouse_row mouse;
    video_row video; /* the latest picture */
    audio_row audio; /* the sound since it was last zeroed */

    enum retro_pixel_format pixel_format;
    bool needs_no_rom;
    bool wants_gpu;
    bool wants_shutdown;
};

/* Gives the core its callbacks, and initializes it. They take no context, so a process has one
 * frontend at a time: false if there is another. */
bool frontend_attach(struct frontend *frontend, const struct core *core);
void frontend_detach(const struct core *core);

#endif
