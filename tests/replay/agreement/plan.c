#include "plan.h"

#include <retick/random.h>

static const struct planned_field usual_fields[MEANINGS] = {
    [ID] = {"id", RTK_U8, 1, false},
    [TEAM] = {"team", RTK_U8, 1, false},
    [COUNTER] = {"counter", RTK_I16, 1, false},
    [PLACE] = {"place", RTK_F32, 2, false},
    [MOOD] = {"mood", RTK_U8, 1, false},
    [WORD] = {"word", RTK_TEXT, 4, false},
    [PACKET] = {"packet", RTK_BYTES, 1, false},
    [TURN] = {"turn", RTK_F32, 4, false},
};

static bool one_in(rtk_random *random, uint32_t count)
{
    return rtk_random_below(random, count) == 0;
}

static void choose_key(struct planned_channel *channel, rtk_random *random)
{
    struct planned_field *id = &channel->fields[ID], *team = &channel->fields[TEAM];
    id->is_key = id->name && !one_in(random, 3);
    team->is_key = id->is_key && team->name && one_in(random, 3);
}

static void widen(struct planned_field *field)
{
    if (field->type == RTK_F32)
        field->type = RTK_F64;
    else if (field->type == RTK_TEXT)
        field->count += 4;
    else if (field->type != RTK_BYTES && field->type != RTK_F64)
        field->type = RTK_I32;
}

static void change_schema(struct planned_channel *channel, rtk_random *random)
{
    enum meaning meaning = one_in(random, 3) ? ID : rtk_random_below(random, MEANINGS);
    struct planned_field *field = &channel->fields[meaning];
    switch (rtk_random_below(random, 11)) {
    case 0:
    case 1:
        widen(field);
        break;
    case 2:
        *field = usual_fields[meaning];
        field->name = meaning == COUNTER || one_in(random, 2) ? field->name : NULL;
        break;
    case 3:
    case 4:
        choose_key(channel, random);
        break;
    case 5:
        channel->fields[COUNTER].name = "tally";
        break;
    case 6:
        channel->name = channel->name[0] == 'a' ? "apes" : "bees";
        break;
    case 7:
        channel->held = !channel->held;
        break;
    case 8:
        channel->fields[PLACE].count = 1 + 2 * rtk_random_below(random, 2);
        break;
    case 9:
        channel->labels_reversed = true;
        break;
    default:
        channel->fields_reversed = true;
    }
    channel->fields[TEAM].is_key &= channel->fields[ID].is_key;
}

static void plan_channel(struct plan *plan, int index, rtk_random *random)
{
    struct planned_channel *old = &plan->builds[OLD].channels[index];
    *old = (struct planned_channel){.name = index ? "bat" : "ant", .held = one_in(random, 3)};
    for (enum meaning meaning = 0; meaning < MEANINGS; meaning++) {
        old->fields[meaning] = usual_fields[meaning];
        if (meaning != COUNTER && one_in(random, meaning == ID ? 6 : 2))
            old->fields[meaning].name = NULL;
    }
    choose_key(old, random);

    struct planned_channel *new = &plan->builds[NEW].channels[index];
    *new = *old;
    new->rows_reversed = one_in(random, 10);
    for (uint32_t left = rtk_random_below(random, 3); left > 0; left--)
        change_schema(new, random);
}

/* A pattern for one row means the same in both builds only if both go by the id, or by place. */
static bool rows_have_names(const struct plan *plan, int channel)
{
    const struct planned_field *old = plan->builds[OLD].channels[channel].fields;
    const struct planned_field *new = plan->builds[NEW].channels[channel].fields;
    return old[ID].is_key == new[ID].is_key && !old[TEAM].is_key && !new[TEAM].is_key;
}

static struct planned_rule plan_rule(const struct plan *plan, rtk_random *random)
{
    struct planned_rule rule = {rtk_random_below(random, 3),
                                (int)rtk_random_below(random, CHANNELS), ANY,
                                (int)rtk_random_below(random, MEANINGS), ANY};
    const struct planned_field *old = plan->builds[OLD].channels[rule.channel].fields;
    const struct planned_field *new = plan->builds[NEW].channels[rule.channel].fields;
    if (rule.kind == TOLERATE)
        rule.meaning = one_in(random, 2) ? PLACE : TURN;
    for (int meaning = 0; rule.kind == IGNORE && meaning < MEANINGS; meaning++) {
        if (old[meaning].name && !new[meaning].name)
            rule.meaning = meaning;
    }

    if (!old[rule.meaning].name)
        rule.meaning = rule.kind == TOLERATE || one_in(random, 2) ? COUNTER : ANY;
    if (rule.meaning == PLACE && one_in(random, 3))
        rule.index = (int)rtk_random_below(random, 2);
    if (rows_have_names(plan, rule.channel) && one_in(random, 4))
        rule.row = (int)rtk_random_below(random, ENTITIES + 1);
    return rule;
}

/* Some differences are of interest only beside a certain field and rule, which chance seldom gives.
 */
static void set_the_scene(struct plan *plan)
{
    int channel = plan->bug.channel;
    struct planned_field *old = plan->builds[OLD].channels[channel].fields;
    struct planned_field *new = plan->builds[NEW].channels[channel].fields;
    enum meaning meaning = plan->bug.kind == BUG_NUDGE ? PLACE : TURN;
    struct planned_rule rule = {TOLERATE, channel, ANY, (int)meaning, ANY};

    if (plan->bug.kind == BUG_KEY_WRAPS && old[ID].name && new[ID].name) {
        new[ID].type = RTK_I32;
        rule = (struct planned_rule){ONLY, channel, ANY, COUNTER, ANY};
    } else if (plan->bug.kind == BUG_NUDGE || plan->bug.kind >= BUG_TURN_SCALED) {
        old[meaning] = new[meaning] = usual_fields[meaning];
    } else {
        return;
    }
    plan->rules[plan->rule_count++] = rule;
}

struct plan plan_make(uint64_t seed)
{
    rtk_random random = rtk_random_seed(seed, 0);
    struct plan plan = {.seed = seed};
    bool is_long = one_in(&random, 200);
    plan.frames = is_long ? 250 + rtk_random_below(&random, 12) : rtk_random_below(&random, 8);
    plan.stretch = 1 + rtk_random_below(&random, is_long ? 200 : 4);

    uint32_t span = (uint32_t)plan.frames + 1;
    plan.builds[OLD].last_frame = one_in(&random, 6) ? rtk_random_below(&random, span) : span;
    plan.builds[NEW].last_frame =
        one_in(&random, 10) ? rtk_random_below(&random, span + 1) : plan.builds[OLD].last_frame;
    for (int channel = 0; channel < CHANNELS; channel++)
        plan_channel(&plan, channel, &random);

    plan.bug.kind = one_in(&random, 4) ? NO_BUG : rtk_random_below(&random, BUG_KINDS);
    plan.bug.first = plan.frames - rtk_random_below(&random, is_long ? 8 : span);
    plan.bug.last = one_in(&random, 2) ? plan.bug.first : plan.frames;
    plan.bug.channel = (int)rtk_random_below(&random, CHANNELS);
    plan.bug.entity = (int)rtk_random_below(&random, ENTITIES);
    plan.bug.meaning = COUNTER + (int)rtk_random_below(&random, MEANINGS - COUNTER);

    if (!one_in(&random, 3))
        set_the_scene(&plan);
    for (uint32_t left = rtk_random_below(&random, MOST_RULES); left > 0; left--)
        plan.rules[plan.rule_count++] = plan_rule(&plan, &random);
    return plan;
}
