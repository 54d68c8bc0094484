/* The contract between retick and a game.
 *
 * A game is a shared library that exports retick_game(). It owns its state and
 * its rules; the host owns the seed, the frame count, inputs and files. A game
 * that takes nothing from anywhere else replays exactly.
 *
 * Frame 0 is what create() publishes. Each later frame is one call of pilot(),
 * if the session has it on, then one call of step(). A game may own threads,
 * which rest between callbacks. A game that has a main loop of its own gives
 * run() instead, and calls yield() at the end of each frame.
 *
 * This header only grows: new members go at the end, and zero means "not used".
 */
#ifndef RETICK_GAME_H
#define RETICK_GAME_H

#include <stddef.h>
#include <stdint.h>

/* A game that has a bool, true or false of its own defines RTK_NO_STDBOOL first. */
#if !defined(RTK_NO_STDBOOL) && !defined(bool)
#include <stdbool.h>
#endif

#ifdef __cplusplus
typedef bool rtk_bool;
extern "C" {
#else
typedef _Bool rtk_bool;
#endif

#define RTK_ABI 1

enum rtk_type {
    RTK_BOOL = 1,
    RTK_I8,
    RTK_U8,
    RTK_I16,
    RTK_U16,
    RTK_I32,
    RTK_U32,
    RTK_I64,
    RTK_U64,
    RTK_F32,
    RTK_F64,
    RTK_TEXT,  /* UTF-8 in a char array, ended by a NUL or by the array's end */
    RTK_FILE,  /* settings only */
    RTK_BYTES, /* an rtk_bytes member; the field's max is its longest size */
};

/* Data of varying length, such as a packet. The host copies what it points to. */
typedef struct rtk_bytes {
    const void *data;
    uint32_t size;
} rtk_bytes;

/* What a field means to the tools. Most fields have no role. */
enum rtk_role {
    RTK_KEY = 1,  /* integer that identifies a row; several form one key */
    RTK_POSITION, /* 2 or 3 numbers */
    RTK_ROTATION, /* an angle, or a quaternion as x, y, z, w */
    RTK_BOX_MIN,  /* corners of a hull; in a forecast, of the space that */
    RTK_BOX_MAX,  /* must hold the subject's hull, or else its position */
    RTK_PARENT,   /* key of the row that this one hangs from */
    RTK_VERTICES, /* a segment or a triangle, as 3 numbers a corner */
    RTK_AHEAD,    /* forecasts: how many frames after this one the row is about */
    RTK_EXACT,    /* forecasts: false where only the box is promised */
};

/* One member of a row struct: a value, or an array of values.
 * Fields, channels and settings are named like C identifiers. */
typedef struct rtk_field {
    const char *name;
    uint32_t type;
    uint32_t offset;
    uint32_t size; /* of the whole member, in bytes */
    uint32_t role;
    const char *unit;
    const char *labels; /* names of the values 0, 1, ...: "riding|air|bail" */
    double min, max;    /* inputs: the legal range; both 0 for the type's own */

    /* Fixed point: one step of an integer is this much of the unit, as 1.0 / 65536.
     * People then read and type values in the unit. min and max stay as stored. */
    double scale;

    /* Inputs: the keys that retick play should give it, as "Up" or "Left=-1 Right=1". A key alone
     * gives the largest value. With NULL it gets some, and with "none" it does not. */
    const char *keys;

    /* Inputs: how likely random play is to give it each value, as "restart=0.01 resume=20". Other
     * labels weigh 1 each, and other numbers 1 together; "*=0" changes that. */
    const char *weights;
} rtk_field;

/* { RTK_FIELD(car, speed, RTK_F32), .unit = "m/s" } */
#define RTK_FIELD(row, member, field_type) RTK_FIELD_AS(#member, row, member, field_type)
#define RTK_FIELD_AS(field_name, row, member, field_type)                        \
    .name = (field_name), .type = (field_type), .offset = offsetof(row, member), \
    .size = sizeof(((row *)0)->member)

enum rtk_channel_flags {
    RTK_INPUT = 1 << 0, /* goes into the game; the others come out of it */
    RTK_HELD = 1 << 1,  /* rows stay until replaced; otherwise they last a frame */
};

/* A table with 0 to max_rows rows each frame. Only declared fields are read,
 * so padding and pointers in the row struct do no harm. Declare causes before
 * their effects: a report leads with the first channel that differs. */
typedef struct rtk_channel {
    const char *name;
    const rtk_field *fields;
    uint32_t field_count;
    uint32_t row_size;
    uint32_t max_rows;
    uint32_t flags;
    const char *forecasts; /* the channel whose future rows this one predicts */
} rtk_channel;

/* { RTK_CHANNEL("car", car, car_fields, 20), .flags = RTK_HELD } */
#define RTK_CHANNEL(channel_name, row, field_table, most_rows)                              \
    .name = (channel_name), .fields = (field_table),                                        \
    .field_count = sizeof(field_table) / sizeof((field_table)[0]), .row_size = sizeof(row), \
    .max_rows = (most_rows)

enum rtk_setting_flags {
    RTK_LOCAL = 1 << 0, /* about this machine (a data folder, a thread count):
                           never recorded, given anew for each run */

    /* A replay uses the recorded value even if that was the default, and a
     * trace older than the setting gets its lowest value: min, the first label,
     * or off. So a game can change behind a revision and keep its old traces. */
    RTK_PINNED = 1 << 1,
};

/* An option of the game, given as --set name=value and checked by the host. */
typedef struct rtk_setting {
    const char *name;
    uint32_t type;        /* RTK_BOOL, RTK_I32, RTK_F64, RTK_TEXT or RTK_FILE */
    const char *fallback; /* the default, as a user would type it */
    const char *help;
    const char *labels; /* RTK_TEXT: the legal values, or NULL for any */
    double min, max;    /* numbers: the legal range; both 0 for any */
    uint32_t flags;
} rtk_setting;

/* The host's services. Call them only from within the game's callbacks, on the
 * calling thread. The pointer is the same from create() to destroy(). A channel
 * is named by its index in the declared table. */
typedef struct rtk_host rtk_host;
struct rtk_host {
    uint32_t size; /* members past this size are absent in an older host */
    uint64_t seed;
    uint64_t frame;

    /* Settings. What text() and file() return lives until destroy().
     * file() returns NULL when the user named no file. */
    double (*number)(rtk_host *host, const char *setting);
    const char *(*text)(rtk_host *host, const char *setting);
    const void *(*file)(rtk_host *host, const char *setting, size_t *size);

    /* Once, in create(), before anything is published. The host copies it all. */
    void (*declare)(rtk_host *host, double frames_per_second, const rtk_channel *channels,
                    uint32_t count);

    /* In create(): names something outside the module that its behavior rests
     * on, such as a data set. It becomes part of the build id. */
    void (*depends)(rtk_host *host, const char *name, const char *version);

    /* In step(): this frame's rows of an input channel, valid until it returns,
     * in the order given and just as the trace stores them (padding is zero).
     * A held input of one row always has that row, zeroed until first set. */
    const void *(*input)(rtk_host *host, uint32_t channel, uint32_t *count);

    /* Copies rows into this frame, after those that it already has. The first
     * call of a frame on a held channel replaces the rows that were held: with
     * no call they all stay, and a count of 0 empties the channel. */
    void (*publish)(rtk_host *host, uint32_t channel, const void *rows, uint32_t count);

    /* Both return, and end the session after the current callback:
     * finish() as a game that is over, fail() as a broken rule or a bad file. */
    void (*finish)(rtk_host *host);
    void (*fail)(rtk_host *host, const char *message);

    /* In run(): ends a frame, frame 0 included, and returns as the next begins.
     * Up to the first call, run() may do what create() may; then, what step() may. */
    void (*yield)(rtk_host *host);
};

enum rtk_game_flags {
    /* It lives in globals: a process runs one game, once. run() implies this. */
    RTK_ONE_SESSION = 1 << 0,

    /* Every clock follows the frame count from a fixed date, sleeping only moves
     * that clock, and the system's entropy comes from the seed. */
    RTK_VIRTUAL_CLOCK = 1 << 1,

    /* load() also works on a game that has run on, even past finish(). */
    RTK_REWINDS = 1 << 2,

    /* It would rather be embedded without the first two than be refused: it then
     * reads the machine's clock, and may be created again in the same process. */
    RTK_EMBEDS_ANYWAY = 1 << 3,
};

typedef struct rtk_game {
    uint32_t abi;
    uint16_t game_size, channel_size, field_size, setting_size;

    const char *name;
    const char *summary;
    const rtk_setting *settings;
    uint32_t setting_count;

    /* Returns the game's state, or NULL after host->fail(). */
    void *(*create)(rtk_host *host);
    void (*step)(void *game, rtk_host *host);
    void (*destroy)(void *game);

    /* Optional, as a pair: without them, seeking replays from frame 0.
     * save() returns the size it needs, or 0 for no snapshot here, and writes
     * only if that fits. load() gets a game made by create() with the same seed
     * and settings; if it returns false, the host replays from frame 0. */
    size_t (*save)(void *game, void *buffer, size_t capacity);
    rtk_bool (*load)(void *game, const void *buffer, size_t size);

    /* Optional autopilot. It proposes inputs by publishing on input channels,
     * may publish its forecasts and reasons on others, and must change nothing
     * that step() reads. Its own memory is part of what save() writes. */
    void (*pilot)(void *game, rtk_host *host);

    /* In place of create(), step() and destroy(): the game's own main loop, on a
     * stack of its own. Returning, or exit(0), finishes the game. The other
     * callbacks are given NULL for the game, while run() waits in yield(). */
    void (*run)(rtk_host *host);

    uint32_t flags;
} rtk_game;

/* static const rtk_game game = { RTK_GAME("pong"), .create = ... }; */
#define RTK_GAME(game_name)                                                             \
    .abi = RTK_ABI, .game_size = sizeof(rtk_game), .channel_size = sizeof(rtk_channel), \
    .field_size = sizeof(rtk_field), .setting_size = sizeof(rtk_setting), .name = (game_name)

#if defined(_WIN32)
#define RTK_EXPORT __declspec(dllexport)
#else
#define RTK_EXPORT __attribute__((visibility("default")))
#endif

RTK_EXPORT const rtk_game *retick_game(void);

#ifdef __cplusplus
}
#endif

#endif
