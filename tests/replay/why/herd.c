/* A game that publishes only a little of its state, and that late. Tests change a line of it. */
#include <retick/game.h>

#include <stdlib.h>
#include <string.h>

enum {
    SHEEP = 4,
    SHEARING = 400,
};

enum mood {
    CALM,
    SCARED,
};

struct sheep {
    int wool;
    enum mood mood;
    float position[2];
    unsigned is_shorn : 1, is_black : 1;
    struct sheep *leader;
};

struct herd {
    struct sheep *sheep;
    struct sheep *ram;
    void *barn;
    int sold;
};

struct barn {
    int hay;
    double water;
};

static const int growth[SHEEP] = {1, 2, 3, 4};
static const char *volatile motto = "baa";
static volatile int steps;
static volatile int scratch[8];

static void *create(rtk_host *host)
{
    static const rtk_field fields[] = {{RTK_FIELD(struct herd, sold, RTK_I32)}};
    const rtk_channel market = {RTK_CHANNEL("market", struct herd, fields, 1)};
    host->declare(host, 60, &market, 1);

    struct herd *herd = calloc(1, sizeof *herd);
    herd->sheep = calloc(SHEEP, sizeof *herd->sheep);
    struct barn *barn = calloc(1, sizeof *barn);
    barn->hay = 900;
    herd->barn = barn;
    herd->ram = &herd->sheep[0];
    for (int i = 0; i < SHEEP; i++)
        herd->sheep[i].leader = herd->ram;
    return herd;
}

static inline void scare(struct sheep *sheep)
{
    sheep->mood = SCARED;
    sheep->wool -= 5;
}

static void graze(struct herd *herd, uint64_t frame)
{
    for (int i = 0; i < SHEEP; i++) {
        herd->sheep[i].wool += growth[(i + frame) % SHEEP];
        herd->sheep[i].position[1] += 0.5f;
    }
    if (frame == 150)
        scare(&herd->sheep[2]);
    ((struct barn *)herd->barn)->hay -= 1;
}

static void shear(struct herd *herd)
{
    for (const struct sheep *sheep = herd->sheep; sheep < herd->sheep + SHEEP; sheep++)
        herd->sold += sheep->wool + sheep->leader->wool + sheep->is_black +
                      (sheep->mood == SCARED) + (int)sheep->position[1];
    herd->sold += ((struct barn *)herd->barn)->hay;
}

static void report(const struct herd *herd, rtk_host *host)
{
    struct herd row = *herd;
    host->publish(host, 0, &row, 1);
}

static void step(void *game, rtk_host *host)
{
    struct herd *herd = game;
    uint64_t frame = host->frame;
    steps += 1;
    scratch[frame % 8] = (unsigned char)motto[0];
    graze(herd, frame);
    if (frame == SHEARING)
        shear(herd);
    report(herd, host);
}

static void destroy(void *game)
{
    struct herd *herd = game;
    free(herd->barn);
    free(herd->sheep);
    free(herd);
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("herd"), .create = create, .step = step,
                                  .destroy = destroy};
    return &game;
}
