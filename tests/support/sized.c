/* A game of any size, to try the limits with. Variables of the environment say how large. */
#include <retick/game.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 2000, /* settings, channels or fields */
    NAME_ROOM = 80,
    LABEL_ROOM = 32,
};

static uint32_t wanted(const char *name, uint32_t otherwise)
{
    const char *value = getenv(name);
    return value ? (uint32_t)strtoul(value, NULL, 10) : otherwise;
}

static const char *name_of(uint32_t number)
{
    static char names[MOST][NAME_ROOM];
    snprintf(names[number], NAME_ROOM, "n%0*u", (int)wanted("NAME", 2) - 1, number);
    return names[number];
}

static const char *labels(void)
{
    static char text[MOST * 4 * LABEL_ROOM];
    char *end = text;
    for (uint32_t i = 0; i < wanted("LABELS", 0); i++)
        end += snprintf(end, LABEL_ROOM, "|n%0*u", (int)wanted("LABEL", 2) - 1, i);
    return end > text ? text + 1 : NULL;
}

typedef struct sized {
    uint32_t *rows;
    size_t words; /* in all rows */
} sized;

static void step(void *state, rtk_host *host)
{
    sized *game = state;
    for (size_t i = 0; i < game->words; i += wanted("SPACING", 1000))
        game->rows[i] = (uint32_t)(i + host->frame);
    host->publish(host, 0, game->rows, wanted("ROWS", 1));
}

static void *create(rtk_host *host)
{
    static rtk_field fields[MOST];
    static rtk_channel channels[MOST];
    static sized game;

    uint32_t field_count = wanted("FIELDS", 1);
    uint32_t field_size = wanted("FIELD_BYTES", sizeof(uint32_t));
    for (uint32_t i = 0; i < field_count; i++) {
        fields[i] = (rtk_field){
            .name = name_of(i), .type = RTK_U32, .offset = i * field_size, .size = field_size};
        fields[i].role = i < wanted("KEYS", 0) ? RTK_KEY : 0;
    }
    fields[0].labels = labels();

    for (uint32_t i = 0; i < wanted("CHANNELS", 1); i++) {
        channels[i] = (rtk_channel){
            .name = name_of(i),
            .fields = fields,
            .field_count = field_count,
            .row_size = field_count * field_size,
            .max_rows = wanted("MAX_ROWS", wanted("ROWS", 1)),
        };
    }
    host->declare(host, 60, channels, wanted("CHANNELS", 1));

    game.words = (size_t)wanted("ROWS", 1) * channels[0].row_size / sizeof *game.rows;
    game.rows = calloc(game.words, sizeof *game.rows);
    return game.rows ? &game : NULL;
}

static void destroy(void *state)
{
    free(((sized *)state)->rows);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    (void)state;
    size_t size = wanted("SNAPSHOT", 1);
    if (capacity >= size)
        memset(buffer, 1, size);
    return size;
}

static bool load(void *state, const void *buffer, size_t size)
{
    (void)state, (void)buffer;
    return size == wanted("SNAPSHOT", 1);
}

const rtk_game *retick_game(void)
{
    static rtk_setting settings[MOST];
    static rtk_game game = {
        RTK_GAME("sized"),  .settings = settings, .create = create, .step = step,
        .destroy = destroy, .save = save,         .load = load,
    };

    game.setting_count = wanted("SETTINGS", 1);
    for (uint32_t i = 0; i < game.setting_count; i++)
        settings[i] = (rtk_setting){.name = name_of(i), .type = RTK_TEXT, .fallback = ""};
    return &game;
}
