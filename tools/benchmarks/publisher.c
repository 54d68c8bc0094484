/* A game that only publishes prepared rows, so that all the time that it takes is retick's. The
 * rows are rigid bodies that swing and tumble, as a ragdoll's do. */
#include <retick/game.h>
#include <retick/math.h>

#include <stdlib.h>

enum {
    BODIES = 32,
    PREPARED_FRAMES = 600, /* more than zstd's level 1 can look back over */
};

typedef struct body {
    uint32_t id;
    float position[3];
    float rotation[4];
    float velocity[3];
    float spin[3];
} body;

static const rtk_field body_fields[] = {
    {RTK_FIELD(body, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(body, position, RTK_F32), .role = RTK_POSITION},
    {RTK_FIELD(body, rotation, RTK_F32), .role = RTK_ROTATION},
    {RTK_FIELD(body, velocity, RTK_F32)},
    {RTK_FIELD(body, spin, RTK_F32)},
};

static const rtk_channel channels[] = {{RTK_CHANNEL("body", body, body_fields, BODIES)}};

static body body_at(uint32_t id, float seconds)
{
    body row = {.id = id};
    float half_turn = 0.3f * seconds + rtk_sinf(2 * seconds + (float)id);
    for (int axis = 0; axis < 3; axis++) {
        float rate = 1 + 0.37f * (float)axis + 0.11f * (float)id;
        row.position[axis] = (float)id + seconds + rtk_sinf(rate * seconds);
        row.velocity[axis] = 1 + rate * rtk_cosf(rate * seconds);
        row.rotation[axis] = rtk_sinf(half_turn) * (float)(axis ? 2 : 1) / 3;
        row.spin[axis] = rate * rtk_cosf(2 * seconds + (float)id);
    }
    row.rotation[3] = rtk_cosf(half_turn);
    return row;
}

static void step(void *prepared, rtk_host *host)
{
    host->publish(host, 0, (body *)prepared + host->frame % PREPARED_FRAMES * BODIES, BODIES);
}

static void *create(rtk_host *host)
{
    body *prepared = calloc((size_t)PREPARED_FRAMES * BODIES, sizeof *prepared);
    if (!prepared) {
        host->fail(host, "out of memory");
        return NULL;
    }

    for (uint32_t frame = 0; frame < PREPARED_FRAMES; frame++) {
        for (uint32_t id = 0; id < BODIES; id++)
            prepared[frame * BODIES + id] = body_at(id, (float)frame / 60);
    }
    host->declare(host, 60, channels, 1);
    step(prepared, host);
    return prepared;
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("publisher"), .create = create, .step = step,
                                  .destroy = free};
    return &game;
}
