/* Plays the plan of its seed, as the build that BUILD names. */
#include <retick/random.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plan.h"

enum {
    FIELD_BYTES = 32,
    MOODS = 3,
};

typedef struct row {
    _Alignas(rtk_bytes) uint8_t fields[MEANINGS][FIELD_BYTES];
} row;

static uint32_t width_of(enum rtk_type type)
{
    static const uint32_t widths[] = {
        [RTK_U8] = 1,
        [RTK_I16] = 2,
        [RTK_I32] = 4,
        [RTK_F32] = 4,
        [RTK_F64] = 8,
        [RTK_TEXT] = 1,
        [RTK_BYTES] = sizeof(rtk_bytes),
    };
    return widths[type];
}

static rtk_channel declare_channel(const struct planned_channel *channel, rtk_field *fields)
{
    rtk_channel declared = {
        channel->name, fields, 0, sizeof(row), ENTITIES + 1, channel->held ? RTK_HELD : 0, NULL};
    for (int i = 0; i < MEANINGS; i++) {
        int meaning = channel->fields_reversed ? MEANINGS - 1 - i : i;
        const struct planned_field *field = &channel->fields[meaning];
        const char *labels = channel->labels_reversed ? "wild|glad|calm" : "calm|glad|wild";
        if (field->name)
            fields[declared.field_count++] = (rtk_field){
                .name = field->name,
                .type = field->type,
                .offset = meaning * FIELD_BYTES,
                .size = field->count * width_of(field->type),
                .role = field->is_key     ? RTK_KEY
                        : meaning == TURN ? RTK_ROTATION
                                          : 0,
                .labels = meaning == MOOD ? labels : NULL,
            };
    }
    return declared;
}

static void put(uint8_t *at, const struct planned_field *field, uint32_t index, double number)
{
    static const char letters[] = "abcd";
    at += (size_t)index * width_of(field->type);
    if (field->type == RTK_F32)
        memcpy(at, &(float){(float)number}, sizeof(float));
    else if (field->type == RTK_F64)
        memcpy(at, &number, sizeof number);
    else if (field->type == RTK_TEXT)
        memcpy(at, letters, (size_t)number);
    else if (field->type == RTK_BYTES)
        memcpy(at, &(rtk_bytes){letters, (uint32_t)number}, sizeof(rtk_bytes));
    else
        memcpy(at, &(int32_t){(int32_t)number}, width_of(field->type));
}

/* Values have a small range, so that rows are often alike. */
static double value_of(rtk_random *random, enum meaning meaning, int entity, enum bug_kind bug,
                       bool is_bugged)
{
    uint32_t drawn = rtk_random_below(random, 2) + (is_bugged && bug == BUG_VALUE);
    switch (meaning) {
    case ID:
        return entity + (bug == BUG_KEY_WRAPS ? 256 : 0);
    case TEAM:
        return entity % 2 == 0;
    case PLACE:
        return drawn + (bug == BUG_NUDGE ? TOLERANCE / 2 : 0);
    case TURN:
        return (drawn % 2 ? 0.5 : -0.5) * (bug == BUG_TURN_SCALED ? 2 : 1) *
               (bug == BUG_TURN_NEGATED ? -1 : 1);
    default:
        return drawn;
    }
}

static row make_row(const struct plan *plan, int channel, int entity, uint64_t moment,
                    enum bug_kind bug)
{
    const struct planned_channel *planned = &plan->builds[BUILD].channels[channel];
    row made = {0};
    for (int meaning = 0; meaning < MEANINGS; meaning++) {
        const struct planned_field *field = &planned->fields[meaning];
        rtk_random random = rtk_random_seed(plan->seed, (moment * 8 + entity + 1) * 8 + meaning);
        for (uint32_t index = 0; index < (meaning == WORD ? 1 : field->count); index++) {
            double value =
                value_of(&random, meaning, entity, bug, meaning == plan->bug.meaning && index == 0);
            put(made.fields[meaning], field, index,
                meaning == MOOD && planned->labels_reversed ? MOODS - 1 - value : value);
        }
    }
    return made;
}

static void publish_channel(const struct plan *plan, int channel, rtk_host *host)
{
    uint64_t moment = host->frame / plan->stretch * CHANNELS + channel + 1;
    rtk_random random = rtk_random_seed(plan->seed, moment * 64);
    uint32_t present = rtk_random_below(&random, 1 << ENTITIES);
    uint32_t start = rtk_random_below(&random, ENTITIES + 1);
    int build = BUILD;
    bool reversed = plan->builds[build].channels[channel].rows_reversed;
    bool has_bug = build == NEW && channel == plan->bug.channel && host->frame >= plan->bug.first &&
                   host->frame <= plan->bug.last;

    row rows[ENTITIES + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i <= ENTITIES; i++) {
        int entity = (int)((start + (reversed ? ENTITIES - i : i)) % (ENTITIES + 1));
        enum bug_kind bug = has_bug && entity == plan->bug.entity ? plan->bug.kind : NO_BUG;
        if (bug == BUG_ROW_EXTRA || ((present >> entity & 1) && bug != BUG_ROW_MISSING))
            rows[count++] = make_row(plan, channel, entity, moment, bug);
    }
    host->publish(host, (uint32_t)channel, rows, count);
}

static void step(void *game, rtk_host *host)
{
    const struct plan *plan = game;
    for (int channel = 0; channel < CHANNELS; channel++)
        publish_channel(plan, channel, host);
    if (host->frame == plan->builds[BUILD].last_frame)
        host->finish(host);
}

static void *create(rtk_host *host)
{
    struct plan *plan = malloc(sizeof *plan);
    *plan = plan_make(host->seed);

    rtk_field fields[CHANNELS][MEANINGS];
    rtk_channel channels[CHANNELS];
    for (int i = 0; i < CHANNELS; i++)
        channels[i] = declare_channel(&plan->builds[BUILD].channels[i], fields[i]);
    host->declare(host, 60, channels, CHANNELS);
    step(plan, host);
    return plan;
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("planned"), .create = create, .step = step,
                                  .destroy = free};
    return &game;
}
