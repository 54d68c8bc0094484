/* A whole game for retick: a paddle and a ball. Copy it, and make it yours. */
#include <retick/game.h>
#include <retick/math.h>
#include <retick/random.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pong.h"

static const rtk_field controls_fields[] = {
    {RTK_FIELD(controls_row, move, RTK_F32), .min = -1, .max = 1},
};
static const rtk_field paddle_fields[] = {
    {RTK_FIELD(paddle_row, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD(paddle_row, score, RTK_U32)},
};
static const rtk_field ball_fields[] = {
    {RTK_FIELD(ball_row, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD(ball_row, velocity, RTK_F32), .unit = "m/s"},
};
static const rtk_channel channels[CHANNELS] = {
    {RTK_CHANNEL("controls", controls_row, controls_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("paddle", paddle_row, paddle_fields, 1)},
    {RTK_CHANNEL("ball", ball_row, ball_fields, 1)},
};
static const rtk_setting settings[] = {
    {.name = "speed",
     .type = RTK_F64,
     .fallback = "6",
     .min = 1,
     .max = 30,
     .help = "Of the ball."},
};

/* All of the state, with no pointers: so a copy of it is a snapshot. */
typedef struct pong {
    rtk_random random;
    float speed;
    paddle_row paddle;
    ball_row ball;
} pong;

static void serve(pong *game)
{
    float angle = rtk_random_between(&game->random, -WIDEST_SERVE, WIDEST_SERVE);
    game->ball =
        (ball_row){{0, LENGTH}, {game->speed * rtk_sinf(angle), -game->speed * rtk_cosf(angle)}};
}

static void publish(const pong *game, rtk_host *host)
{
    host->publish(host, PADDLE, &game->paddle, 1);
    host->publish(host, BALL, &game->ball, 1);
}

static void *create(rtk_host *host)
{
    pong *game = calloc(1, sizeof *game);
    if (!game)
        return NULL;

    host->declare(host, FRAME_RATE, channels, CHANNELS);
    game->random = rtk_random_seed(host->seed, 0);
    game->speed = (float)host->number(host, "speed");
    serve(game);
    publish(game, host);
    return game;
}

static void step(void *state, rtk_host *host)
{
    pong *game = state;
    const controls_row *controls = host->input(host, CONTROLS, NULL);
    float *paddle = game->paddle.position, *ball = game->ball.position,
          *velocity = game->ball.velocity;

    paddle[0] =
        rtk_clampf(paddle[0] + controls->move * PADDLE_SPEED / FRAME_RATE, -HALF_WIDTH, HALF_WIDTH);
    ball[0] += velocity[0] / FRAME_RATE;
    ball[1] += velocity[1] / FRAME_RATE;

    if (fabsf(ball[0]) > HALF_WIDTH)
        velocity[0] = copysignf(velocity[0], -ball[0]);
    if (ball[1] > LENGTH)
        velocity[1] = -fabsf(velocity[1]);
    if (ball[1] < 0 && fabsf(ball[0] - paddle[0]) <= PADDLE_REACH) {
        ball[1] = 0;
        velocity[1] = fabsf(velocity[1]);
        game->paddle.score++;
    } else if (ball[1] < 0) {
        serve(game);
    }
    publish(game, host);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    if (capacity >= sizeof(pong))
        memcpy(buffer, state, sizeof(pong));
    return sizeof(pong);
}

static bool load(void *state, const void *buffer, size_t size)
{
    if (size == sizeof(pong))
        memcpy(state, buffer, size);
    return size == sizeof(pong);
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {
        RTK_GAME("pong"),     .summary = "A paddle and a ball",
        .settings = settings, .setting_count = sizeof settings / sizeof *settings,
        .create = create,     .step = step,
        .destroy = free,      .save = save,
        .load = load,
    };
    return &game;
}
