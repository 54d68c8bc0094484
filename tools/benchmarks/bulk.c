/* A game with large frames, in shapes that are hard on retick and in easy ones of the same size. It
 * does little but publish, so that nearly all the time that it takes is retick's. */
#include <retick/game.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    PREPARED_FRAMES = 16,
    WIDE_CHANNELS = 200,
    WIDE_FIELDS = 500,
    NAME_ROOM = 16,
    MOVING_SHARE = 100, /* one row in so many changes in a frame */
};

typedef struct item {
    uint32_t id;
    uint32_t values[3];
} item;

static const rtk_field item_fields[] = {
    {RTK_FIELD(item, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(item, values, RTK_U32)},
};

static const rtk_field lever_fields[] = {{"place", RTK_U8, .size = 1, .max = 9}};

static const rtk_field memory_fields[] = {
    {.name = "content", .type = RTK_BYTES, .size = sizeof(rtk_bytes)},
};

enum shape {
    CHURNING, /* new keys in each frame, in no order */
    ORDERED,  /* those same rows, in key order */
    SETTLED,  /* the same keys throughout, and noise of which a little changes */
    MEMORY,   /* that, as one field of bytes */
    NARROW,   /* that, with as many rows as make the bytes of the next */
    WIDE,     /* those bytes, as one row in each of many channels with many fields */
};

static const char *const shape_names[] = {"churning", "ordered", "settled",
                                          "memory",   "narrow",  "wide"};

static const rtk_setting settings[] = {
    {"shape", RTK_TEXT, "settled", "What it publishes",
     .labels = "churning|ordered|settled|memory|narrow|wide"},
    {"rows", RTK_I32, "20000", "Of 16 bytes each", .min = 1, .max = 4000000},
    {"change_at", RTK_I32, "0", .help = "The frame in which the changed build goes another way"},
};

typedef struct bulk {
    enum shape shape;
    uint32_t count;
    uint32_t change_at;
    item items[]; /* of one frame, or of all that are prepared */
} bulk;

/* No two numbers give the same. */
static uint32_t scramble(uint32_t number)
{
    number *= 0x9e3779b1;
    number = (number ^ number >> 15) * 0x85ebca6b;
    return number ^ number >> 13;
}

static void publish(const bulk *game, rtk_host *host)
{
    if (game->shape == WIDE) {
        for (size_t i = 0; i < WIDE_CHANNELS; i++)
            host->publish(host, i, (const uint32_t *)game->items + i * WIDE_FIELDS, 1);
    } else if (game->shape == MEMORY) {
        host->publish(host, 0, &(rtk_bytes){game->items, game->count * sizeof(item)}, 1);
    } else {
        size_t turn = game->shape <= ORDERED ? host->frame % PREPARED_FRAMES : 0;
        host->publish(host, 0, game->items + turn * game->count, game->count);
    }
}

static void step(void *state, rtk_host *host)
{
    bulk *game = state;
    for (uint32_t i = 0; game->shape > ORDERED && i <= game->count / MOVING_SHARE; i++) {
        uint32_t draw = scramble((uint32_t)host->frame * game->count + i);
        game->items[draw % game->count].values[0] += draw >> 24;
    }
    if (game->shape == SETTLED)
        game->items[0].values[1] += *(const uint8_t *)host->input(host, 1, NULL);
#ifdef CHANGED
    game->items[game->count / 2].values[2] += host->frame == game->change_at;
#endif
    publish(game, host);
}

static void declare_wide(rtk_host *host)
{
    static char names[WIDE_FIELDS][NAME_ROOM];
    static rtk_field fields[WIDE_FIELDS];
    static rtk_channel channels[WIDE_CHANNELS];
    for (uint32_t i = 0; i < WIDE_FIELDS; i++) {
        snprintf(names[i], NAME_ROOM, "value_%u", i);
        fields[i] = (rtk_field){names[i], RTK_U32, i * sizeof(uint32_t), .size = sizeof(uint32_t)};
    }
    for (uint32_t i = 0; i < WIDE_CHANNELS; i++)
        channels[i] = (rtk_channel){names[i], fields, WIDE_FIELDS, WIDE_FIELDS * sizeof(uint32_t),
                                    .max_rows = 1};
    host->declare(host, 60, channels, WIDE_CHANNELS);
}

static void declare(const bulk *game, rtk_host *host)
{
    rtk_channel items = {RTK_CHANNEL("item", item, item_fields, game->count)};
    rtk_channel memory = {RTK_CHANNEL("memory", rtk_bytes, memory_fields, 1)};
    rtk_channel lever = {RTK_CHANNEL("lever", uint8_t, lever_fields, 1),
                         .flags = RTK_INPUT | RTK_HELD};
    if (game->shape == WIDE)
        declare_wide(host);
    else
        host->declare(host, 60, (rtk_channel[]){game->shape == MEMORY ? memory : items, lever}, 2);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    const bulk *game = state;
    size_t size = game->count * sizeof(item);
    if (size <= capacity)
        memcpy(buffer, game->items, size);
    return size;
}

static bool load(void *state, const void *buffer, size_t size)
{
    bulk *game = state;
    return size == game->count * sizeof(item) && memcpy(game->items, buffer, size);
}

static void *create(rtk_host *host)
{
    enum shape shape = CHURNING;
    while (strcmp(shape_names[shape], host->text(host, "shape")) != 0)
        shape++;

    size_t count = shape >= NARROW ? sizeof(uint32_t) * WIDE_CHANNELS * WIDE_FIELDS / sizeof(item)
                                   : (size_t)host->number(host, "rows");
    size_t total = count * (shape <= ORDERED ? PREPARED_FRAMES : 1);
    bulk *game = malloc(sizeof *game + total * sizeof(item));
    if (!game) {
        host->fail(host, "out of memory");
        return NULL;
    }

    /* Keys are made in order and then shuffled, so that neither shape pays for a sort here. */
    *game = (bulk){shape, count, (uint32_t)host->number(host, "change_at")};
    uint32_t spacing = UINT32_MAX / count;
    for (uint32_t i = 0; i < total; i++) {
        uint32_t id = shape <= ORDERED ? i % count * spacing + scramble(i) % spacing : i;
        game->items[i] = (item){id, {scramble(id), scramble(~id), id % 100}};
    }
    for (size_t i = 0; shape == CHURNING && i < total; i++) {
        item *other = &game->items[i - scramble(i) % (i % count + 1)];
        item moved = game->items[i];
        game->items[i] = *other;
        *other = moved;
    }
    declare(game, host);
    publish(game, host);
    return game;
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("bulk"), .settings = settings, .setting_count = COUNT_OF(settings),
        .create = create, .step = step,         .destroy = free,
        .save = save,     .load = load};
    return &game;
}
