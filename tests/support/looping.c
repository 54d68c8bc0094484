/* A small game that owns its main loop and lives in globals. Like toy.c, it has hooks for the tests
 * to fill in. See `looping` in conftest.py. */
#include <retick/game.h>

#ifndef AT_TOP
#define AT_TOP
#endif
#ifndef MEMBERS /* more of the rtk_game */
#define MEMBERS
#endif
#ifndef ON_START /* statements, which can use `host` and `world` */
#define ON_START
#endif
#ifndef ON_FRAME /* also `frame` and `controls` */
#define ON_FRAME
#endif

enum {
    CONTROLS,
    WORLD,
};

typedef struct controls_row {
    float steer;
    uint8_t gear;
    rtk_bool boost;
} controls_row;

static struct world_row {
    double distance;
    uint64_t turns;
    int64_t seen[4]; /* for hooks */
} world;

AT_TOP

static const rtk_field controls_fields[] = {
    {RTK_FIELD(controls_row, steer, RTK_F32), .min = -1, .max = 1},
};

static const rtk_field world_fields[] = {
    {RTK_FIELD(struct world_row, distance, RTK_F64)},
    {RTK_FIELD(struct world_row, turns, RTK_U64)},
    {RTK_FIELD(struct world_row, seen, RTK_I64)},
};

static const rtk_channel channels[] = {
    {RTK_CHANNEL("controls", controls_row, controls_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("world", struct world_row, world_fields, 1)},
};

static void run(rtk_host *host)
{
    host->declare(host, 50, channels, sizeof channels / sizeof *channels);
    ON_START;
    for (uint64_t frame = 1;; frame++) {
        host->publish(host, WORLD, &world, 1);
        host->yield(host);

        const controls_row *controls = host->input(host, CONTROLS, NULL);
        world.distance += controls->steer;
        world.turns = frame;
        ON_FRAME;
    }
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("looping"), .run = run, MEMBERS};
    return &game;
}
