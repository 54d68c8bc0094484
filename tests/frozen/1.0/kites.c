/* A game as someone wrote it against 1.0, with every type, service and callback of that. */
#include <retick/game.h>
#include <retick/math.h>
#include <retick/random.h>
#include <retick/sort.h>

#include <stdlib.h>
#include <string.h>

enum {
    WIND,
    KITE,
    FLAG,
    KITE_FORECAST,
};

enum {
    KITES = 3,
    LAST_FRAME = 600,
};

typedef struct wind {
    float push;
    uint8_t side;
} wind;

typedef struct kite {
    uint16_t id;
    float position[2];
    double sway;
    bool high;
    int8_t tilt;
    int16_t turns;
    int32_t score;
    uint32_t luck;
    int64_t debt;
    uint64_t age;
} kite;

typedef struct flag {
    char word[8];
    rtk_bytes pattern;
} flag;

typedef struct forecast {
    uint16_t id;
    uint8_t ahead;
    float position[2];
} forecast;

static const rtk_field wind_fields[] = {
    {RTK_FIELD(wind, push, RTK_F32), .min = 0, .max = 4},
    {RTK_FIELD(wind, side, RTK_U8), .labels = "west|east"},
};

static const rtk_field kite_fields[] = {
    {RTK_FIELD(kite, id, RTK_U16), .role = RTK_KEY},
    {RTK_FIELD(kite, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD(kite, sway, RTK_F64), .role = RTK_ROTATION},
    {RTK_FIELD(kite, high, RTK_BOOL)},
    {RTK_FIELD(kite, tilt, RTK_I8)},
    {RTK_FIELD(kite, turns, RTK_I16)},
    {RTK_FIELD(kite, score, RTK_I32)},
    {RTK_FIELD(kite, luck, RTK_U32)},
    {RTK_FIELD(kite, debt, RTK_I64)},
    {RTK_FIELD(kite, age, RTK_U64)},
};

static const rtk_field flag_fields[] = {
    {RTK_FIELD(flag, word, RTK_TEXT)},
    {RTK_FIELD(flag, pattern, RTK_BYTES)},
};

static const rtk_field forecast_fields[] = {
    {RTK_FIELD(forecast, id, RTK_U16), .role = RTK_KEY},
    {RTK_FIELD(forecast, ahead, RTK_U8), .role = RTK_AHEAD},
    {RTK_FIELD(forecast, position, RTK_F32), .role = RTK_POSITION},
};

static const rtk_channel channels[] = {
    {RTK_CHANNEL("wind", wind, wind_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("kite", kite, kite_fields, KITES)},
    {RTK_CHANNEL("flag", flag, flag_fields, 1), .flags = RTK_HELD},
    {RTK_CHANNEL("kite_forecast", forecast, forecast_fields, 1), .forecasts = "kite"},
};

static const rtk_setting settings[] = {
    {.name = "lift", .type = RTK_F64, .fallback = "0.25"},
    {.name = "word", .type = RTK_TEXT, .fallback = "up"},
    {.name = "pattern", .type = RTK_FILE},
};

typedef struct sky {
    kite kites[KITES];
    float lift;
    rtk_random random;
} sky;

static void *create(rtk_host *host)
{
    sky *game = calloc(1, sizeof *game);
    if (!game) {
        host->fail(host, "out of memory");
        return NULL;
    }

    host->declare(host, 50, channels, sizeof channels / sizeof *channels);
    host->depends(host, "weather", "1");
    game->lift = (float)host->number(host, "lift");
    game->random = rtk_random_seed(host->seed, 0);
    for (int i = 0; i < KITES; i++)
        game->kites[i].id = (uint16_t)i;

    size_t size;
    flag row = {.pattern.data = host->file(host, "pattern", &size)};
    row.pattern.size = (uint32_t)size;
    strncpy(row.word, host->text(host, "word"), sizeof row.word - 1);
    host->publish(host, FLAG, &row, 1);
    return game;
}

static int by_luck(const void *a, const void *b, void *context)
{
    (void)context;
    return (int)((const kite *)a)->luck - (int)((const kite *)b)->luck;
}

static void step(void *state, rtk_host *host)
{
    sky *game = state;
    const wind *now = host->input(host, WIND, NULL);
    for (kite *each = game->kites; each < game->kites + KITES; each++) {
        each->position[0] += now->side ? now->push : -now->push;
        each->position[1] += game->lift * (float)each->id;
        each->sway = rtk_sin((double)host->frame / 50);
        each->high = each->position[1] > 100;
        each->tilt = (int8_t)(host->frame % 7 - 3);
        each->turns--;
        each->luck = rtk_random_below(&game->random, 1000);
        each->debt -= INT64_C(1) << 40;
        each->age = host->frame;
    }

    kite scratch[KITES];
    rtk_sort(game->kites, scratch, KITES, sizeof(kite), by_luck, NULL);
    game->kites[0].score++;
    host->publish(host, KITE, game->kites, KITES);
    if (host->frame == LAST_FRAME)
        host->finish(host);
}

static void pilot(void *state, rtk_host *host)
{
    const sky *game = state;
    const kite *first = game->kites;
    forecast next = {first->id, 0, {first->position[0] + 1, first->position[1]}};
    next.position[1] += game->lift * (float)first->id;
    host->publish(host, WIND, &(wind){1, 1}, 1);
    host->publish(host, KITE_FORECAST, &next, 1);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    if (capacity >= sizeof(sky))
        memcpy(buffer, state, sizeof(sky));
    return sizeof(sky);
}

static bool load(void *state, const void *buffer, size_t size)
{
    return size == sizeof(sky) && memcpy(state, buffer, size);
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("kites"), .settings = settings, .setting_count = 3, .create = create, .step = step,
        .destroy = free,   .save = save,         .load = load,       .pilot = pilot,
    };
    return &game;
}
