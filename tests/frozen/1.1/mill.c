/* A game as someone wrote it against retick 1.1. It has a loop of its own, fixed point, and rows
 * large enough for trace format 2. With -DCLOCKED it also reads the virtual clock. */
#include <retick/game.h>

#include <time.h>

#ifdef CLOCKED
#define FLAGS RTK_VIRTUAL_CLOCK
#else
#define FLAGS 0
#endif

enum {
    LEVER,
    SAILS,
    STORE,
    CHANNELS,
    SACKS = 40000,
    LAST_FRAME = 100,
};

typedef struct lever {
    uint8_t gear;
} lever;

static struct sails {
    int32_t angle;
    int64_t date;
} sails;

static struct store {
    uint32_t sacks[SACKS];
} store;

static const rtk_field lever_fields[] = {
    {RTK_FIELD(lever, gear, RTK_U8), .labels = "still|slow|fast", .keys = "S=slow F=fast",
     .weights = "still=0 slow=0"},
};

static const rtk_field sails_fields[] = {
    {RTK_FIELD(struct sails, angle, RTK_I32), .unit = "rad", .scale = 1.0 / 256},
    {RTK_FIELD(struct sails, date, RTK_I64)},
};

static const rtk_field store_fields[] = {{RTK_FIELD(struct store, sacks, RTK_U32)}};

static const rtk_channel channels[] = {
    {RTK_CHANNEL("lever", lever, lever_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("sails", struct sails, sails_fields, 1)},
    {RTK_CHANNEL("store", struct store, store_fields, 1)},
};

static const rtk_setting settings[] = {
    {"pace", RTK_I32, "2", "Steps for each gear.", .min = 1, .max = 9, .flags = RTK_PINNED},
};

static void run(rtk_host *host)
{
    int32_t pace = (int32_t)host->number(host, "pace");
    host->declare(host, 10, channels, CHANNELS);
    for (uint32_t frame = 0;; frame++) {
        sails.date = FLAGS ? time(NULL) : 0;
        store.sacks[frame * 7] = frame;
        host->publish(host, SAILS, &sails, 1);
        host->publish(host, STORE, &store, 1);
        if (frame == LAST_FRAME)
            return;

        host->yield(host);
        const lever *given = host->input(host, LEVER, NULL);
        sails.angle += pace * given->gear;
    }
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("mill"), .settings = settings, .setting_count = 1,
                                  .run = run, .flags = FLAGS};
    return &game;
}
