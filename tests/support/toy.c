/* A small game that uses every part of game.h. Tests make faulty and changed games out of it: they
 * define a hook, or replace some of its text, and compile it. See `toy` in conftest.py. */
#include <retick/game.h>

#include <stdlib.h>
#include <string.h>

/* Hooks are statements. They can use `game`, `host` and `frame`. */
#ifndef AT_TOP
#define AT_TOP
#endif
#ifndef ON_CREATE
#define ON_CREATE
#endif
#ifndef ON_PILOT
#define ON_PILOT
#endif
#ifndef ON_STEP /* also `controls`, `commands` and `command_count` */
#define ON_STEP
#endif
#ifndef ON_PUBLISH /* also `balls` and `count`: a copy, so a change lasts one frame */
#define ON_PUBLISH
#endif
#ifndef ON_FORECAST /* also `row` */
#define ON_FORECAST
#endif

AT_TOP

enum {
    CONTROLS,
    COMMAND,
    PAD,
    BALL,
    BOUNCE,
    WALL,
    ECHO,
    BALL_FORECAST
};

enum {
    MOST_BALLS = 8,
    BOUNCE_EVERY = 50,
    WALLS_MOVE = 300,
    WALLS_VANISH = 600,
    HORIZON = 3,
};

typedef struct controls_row {
    float steer;
    uint8_t gear;
    bool boost;
} controls_row;

typedef struct command_row {
    uint8_t action;
    int32_t amount;
    char note[8];
    rtk_bytes packet;
} command_row;

typedef struct pad_row {
    uint32_t id;
    int16_t stick[2];
} pad_row;

typedef struct ball_row {
    uint32_t id;
    float position[3];
    float rotation[4];
    uint8_t state;
    double speed;
    bool alive;
    char name[12];
    int64_t score;
} ball_row;

typedef struct bounce_row {
    uint16_t strength;
} bounce_row;

typedef struct wall_row {
    int32_t id;
    float vertices[6];
} wall_row;

typedef struct echo_row {
    rtk_bytes packet;
} echo_row;

typedef struct forecast_row {
    uint32_t id;
    uint32_t ahead;
    bool exact;
    float position[3];
    float low[3];
    float high[3];
} forecast_row;

static const rtk_field controls_fields[] = {
    {RTK_FIELD(controls_row, steer, RTK_F32), .min = -1, .max = 1},
    {RTK_FIELD(controls_row, gear, RTK_U8), .labels = "park|drive|reverse"},
    {RTK_FIELD(controls_row, boost, RTK_BOOL)},
};

static const rtk_field command_fields[] = {
    {RTK_FIELD(command_row, action, RTK_U8), .labels = "none|jump|reset"},
    {RTK_FIELD(command_row, amount, RTK_I32), .min = 0, .max = 100},
    {RTK_FIELD(command_row, note, RTK_TEXT)},
    {RTK_FIELD(command_row, packet, RTK_BYTES), .max = 16},
};

static const rtk_field pad_fields[] = {
    {RTK_FIELD(pad_row, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(pad_row, stick, RTK_I16)},
};

static const rtk_field ball_fields[] = {
    {RTK_FIELD(ball_row, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(ball_row, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD(ball_row, rotation, RTK_F32), .role = RTK_ROTATION},
    {RTK_FIELD(ball_row, state, RTK_U8), .labels = "rolling|flying|resting"},
    {RTK_FIELD(ball_row, speed, RTK_F64), .unit = "m/s"},
    {RTK_FIELD(ball_row, alive, RTK_BOOL)},
    {RTK_FIELD(ball_row, name, RTK_TEXT)},
    {RTK_FIELD(ball_row, score, RTK_I64)},
};

static const rtk_field bounce_fields[] = {
    {RTK_FIELD(bounce_row, strength, RTK_U16)},
};

static const rtk_field wall_fields[] = {
    {RTK_FIELD(wall_row, id, RTK_I32), .role = RTK_KEY},
    {RTK_FIELD(wall_row, vertices, RTK_F32), .role = RTK_VERTICES},
};

static const rtk_field echo_fields[] = {
    {RTK_FIELD(echo_row, packet, RTK_BYTES), .max = 16},
};

static const rtk_field forecast_fields[] = {
    {RTK_FIELD(forecast_row, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(forecast_row, ahead, RTK_U32), .role = RTK_AHEAD},
    {RTK_FIELD(forecast_row, exact, RTK_BOOL), .role = RTK_EXACT},
    {RTK_FIELD(forecast_row, position, RTK_F32), .role = RTK_POSITION},
    {RTK_FIELD(forecast_row, low, RTK_F32), .role = RTK_BOX_MIN},
    {RTK_FIELD(forecast_row, high, RTK_F32), .role = RTK_BOX_MAX},
};

static const rtk_channel channels[] = {
    {RTK_CHANNEL("controls", controls_row, controls_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("command", command_row, command_fields, 4), .flags = RTK_INPUT},
    {RTK_CHANNEL("pad", pad_row, pad_fields, 4), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("ball", ball_row, ball_fields, MOST_BALLS)},
    {RTK_CHANNEL("bounce", bounce_row, bounce_fields, 2)},
    {RTK_CHANNEL("wall", wall_row, wall_fields, 2), .flags = RTK_HELD},
    {RTK_CHANNEL("echo", echo_row, echo_fields, 4)},
    {RTK_CHANNEL("ball_forecast", forecast_row, forecast_fields, 32), .forecasts = "ball"},
};

static const rtk_setting settings[] = {
    {.name = "balls", .type = RTK_I32, .fallback = "3", .min = 1, .max = MOST_BALLS},
    {.name = "gravity", .type = RTK_F64, .fallback = "0.5"},
    {.name = "mode", .type = RTK_TEXT, .fallback = "calm", .labels = "calm|wild"},
    {.name = "level", .type = RTK_FILE, .help = "Its bytes add up to the first score."},
    {.name = "length", .type = RTK_I32, .fallback = "0", .help = "The frame to finish in."},
    {.name = "verbose", .type = RTK_BOOL, .fallback = "off", .flags = RTK_LOCAL},
};

typedef struct toy {
    ball_row balls[MOST_BALLS];
    uint32_t count;
    uint64_t length;
    float gravity;
    int64_t spare; /* for hooks */
} toy;

static void move(ball_row *ball, float steer, float gravity)
{
    ball->position[0] += steer;
    ball->position[1] -= gravity;
    ball->position[2] += 0.25f * (float)ball->id;
}

static void publish_walls(rtk_host *host, uint64_t frame)
{
    float x = frame < WALLS_MOVE ? 1 : 2;
    wall_row walls[] = {{-1, {-x, 0, 0, -x, 0, 9}}, {1, {x, 0, 0, x, 0, 9}}};
    host->publish(host, WALL, walls, frame < WALLS_VANISH ? 2 : 0);
}

static void publish(toy *game, rtk_host *host)
{
    uint64_t frame = host->frame;
    ball_row balls[MOST_BALLS + 1] = {{0}};
    uint32_t count = game->count;
    memcpy(balls, game->balls, sizeof game->balls);
    ON_PUBLISH;
    host->publish(host, BALL, balls, count);

    if (frame % BOUNCE_EVERY == BOUNCE_EVERY - 1)
        host->publish(host, BOUNCE, &(bounce_row){(uint16_t)frame}, 1);
    publish_walls(host, frame);
}

static void *create(rtk_host *host)
{
    toy *game = calloc(1, sizeof *game);
    host->declare(host, 60, channels, sizeof channels / sizeof *channels);
    game->count = (uint32_t)host->number(host, "balls");
    game->length = (uint64_t)host->number(host, "length");
    game->gravity = (float)host->number(host, "gravity");

    size_t size;
    const uint8_t *level = host->file(host, "level", &size);
    for (size_t i = 0; level && i < size; i++)
        game->balls[0].score += level[i];

    for (uint32_t i = 0; i < game->count; i++) {
        ball_row *ball = &game->balls[i];
        ball->id = i;
        ball->position[0] = (float)(host->seed % 1000);
        ball->rotation[3] = 1;
        ball->alive = true;
        memcpy(ball->name, host->text(host, "mode"), strlen("calm"));
    }
    ON_CREATE;
    publish(game, host);
    return game;
}

static void step(void *state, rtk_host *host)
{
    toy *game = state;
    uint64_t frame = host->frame;
    uint32_t command_count, pad_count, ignored;
    const controls_row *controls = host->input(host, CONTROLS, &ignored);
    const command_row *commands = host->input(host, COMMAND, &command_count);
    const pad_row *pads = host->input(host, PAD, &pad_count);
    ON_STEP;

    for (uint32_t i = 0; i < command_count; i++) {
        game->balls[0].score += commands[i].amount;
        host->publish(host, ECHO, &(echo_row){commands[i].packet}, 1);
    }
    for (uint32_t i = 0; i < pad_count; i++)
        game->balls[0].score += pads[i].stick[0];
    for (uint32_t i = 0; i < game->count; i++) {
        move(&game->balls[i], controls->steer, game->gravity);
        game->balls[i].speed = (double)frame / 8 + controls->boost;
        game->balls[i].state = (uint8_t)((frame / 100 + controls->gear) % 3);
    }

    publish(game, host);
    if (frame == game->length)
        host->finish(host);
}

static float planned_steer(uint64_t frame)
{
    return frame / 20 % 2 ? -0.5f : 0.5f;
}

static void pilot(void *state, rtk_host *host)
{
    toy *game = state;
    uint64_t frame = host->frame;
    controls_row controls = {.steer = planned_steer(frame), .gear = 1};
    ON_PILOT;
    host->publish(host, CONTROLS, &controls, 1);

    for (uint32_t i = 0; i < game->count; i++) {
        ball_row ball = game->balls[i];
        for (uint32_t ahead = 0; ahead <= HORIZON; ahead++) {
            move(&ball, planned_steer(frame + ahead), game->gravity);
            forecast_row row = {.id = i, .ahead = ahead, .exact = true};
            for (int axis = 0; axis < 3; axis++) {
                row.position[axis] = ball.position[axis];
                row.low[axis] = ball.position[axis] - 1;
                row.high[axis] = ball.position[axis] + 1;
            }
            ON_FORECAST;
            host->publish(host, BALL_FORECAST, &row, 1);
        }
    }
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    if (capacity >= sizeof(toy))
        memcpy(buffer, state, sizeof(toy));
    return sizeof(toy);
}

static bool load(void *state, const void *buffer, size_t size)
{
    if (size == sizeof(toy))
        memcpy(state, buffer, size);
    return size == sizeof(toy);
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("toy"),      .summary = "Balls that fall",
        .settings = settings, .setting_count = sizeof settings / sizeof *settings,
        .create = create,     .step = step,
        .destroy = free,      .save = save,
        .load = load,         .pilot = pilot,
    };
    return &game;
}
