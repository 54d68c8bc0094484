/* A game that chance cannot win. Each press of the right key takes a walker one step along a
 * corridor, and any other key sends it back to the start. See `corridor` in conftest.py. */
#include <retick/game.h>

#include <stdlib.h>
#include <string.h>

/* Hooks are statements. They can use `game`, `host` and `frame`. */
#ifndef AT_TOP
#define AT_TOP
#endif
#ifndef ON_STEP /* also `key`, which is 0 unless one was pressed just now */
#define ON_STEP
#endif
#ifndef ON_LOAD
#define ON_LOAD
#endif
#ifndef GAME_FLAGS
#define GAME_FLAGS 0
#endif

AT_TOP

enum {
    CONTROLS,
    MOTH,
    WALKER,
    BELL,
};

enum {
    LENGTH = 30,
    KEYS = 4,
};

typedef struct controls_row {
    uint8_t key;
} controls_row;

typedef struct moth_row {
    float position[2];
} moth_row;

typedef struct walker_row {
    float position[2];
    int32_t steps;
    uint8_t phase;
    bool tired;
} walker_row;

typedef struct bell_row {
    uint8_t tone;
} bell_row;

static const rtk_field controls_fields[] = {
    {RTK_FIELD(controls_row, key, RTK_U8), .labels = "none|red|green|blue|gold"},
};

static const rtk_field moth_fields[] = {
    {RTK_FIELD(moth_row, position, RTK_F32), .role = RTK_POSITION},
};

static const rtk_field walker_fields[] = {
    {RTK_FIELD(walker_row, position, RTK_F32), .role = RTK_POSITION},
    {RTK_FIELD(walker_row, steps, RTK_I32)},
    {RTK_FIELD(walker_row, phase, RTK_U8), .labels = "start|inside|free"},
    {RTK_FIELD(walker_row, tired, RTK_BOOL)},
};

static const rtk_field bell_fields[] = {
    {RTK_FIELD(bell_row, tone, RTK_U8), .labels = "low|high"},
};

static const rtk_channel channels[] = {
    {RTK_CHANNEL("controls", controls_row, controls_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("moth", moth_row, moth_fields, 1)},
    {RTK_CHANNEL("walker", walker_row, walker_fields, 1)},
    {RTK_CHANNEL("bell", bell_row, bell_fields, 2)},
};

typedef struct corridor {
    walker_row walker;
    uint8_t held;
    int32_t spare; /* for hooks */
} corridor;

/* Red, green, blue, gold, and round again. */
static uint8_t right_key(int32_t steps)
{
    return (uint8_t)(1 + steps % KEYS);
}

static void publish(const corridor *game, rtk_host *host)
{
    host->publish(host, MOTH, &(moth_row){{(float)host->frame, 0}}, 1);
    host->publish(host, WALKER, &game->walker, 1);
}

static void *create(rtk_host *host)
{
    corridor *game = calloc(1, sizeof *game);
    host->declare(host, 8, channels, sizeof channels / sizeof channels[0]);
    publish(game, host);
    return game;
}

static void step(void *state, rtk_host *host)
{
    corridor *game = state;
    walker_row *walker = &game->walker;
    const controls_row *controls = host->input(host, CONTROLS, NULL);
    uint64_t frame = host->frame;
    uint8_t key = controls->key != game->held ? controls->key : 0;
    game->held = controls->key;

    if (key && walker->steps < LENGTH) {
        walker->steps = key == right_key(walker->steps) ? walker->steps + 1 : 0;
        if (walker->steps > 0 && walker->steps % 10 == 0)
            host->publish(host, BELL, &(bell_row){walker->steps > 10}, 1);
    }
    walker->position[0] = (float)walker->steps;
    walker->phase = (walker->steps > 0) + (walker->steps == LENGTH);
    ON_STEP;
    (void)frame;
    publish(game, host);
}

static size_t save(void *game, void *buffer, size_t capacity)
{
    if (capacity >= sizeof(corridor))
        memcpy(buffer, game, sizeof(corridor));
    return sizeof(corridor);
}

static bool load(void *state, const void *buffer, size_t size)
{
    corridor *game = state;
    memcpy(game, buffer, sizeof *game);
    ON_LOAD;
    return size == sizeof *game;
}

static const rtk_setting settings[] = {
    {"level", RTK_I32, "1", "Of no effect, unless a hook reads it.", .min = 1, .max = 9},
};

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("corridor"), .settings = settings, .setting_count = 1,  .create = create,
        .step = step,         .destroy = free,      .flags = GAME_FLAGS,
#ifndef NO_SAVE
        .save = save,         .load = load,
#endif
    };
    return &game;
}
