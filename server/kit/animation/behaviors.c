#include "animation/behaviors.h"

#include "animation/player.h"

#define LARGEST RTK_LARGEST_NUMBER

enum {
    PLAY_TREE,
    PLAY_SPEED,
    PLAY_SPEED_FROM,
    PLAY_TIME,
    PLAY_REFLECT,
    PLAY_PHASE_FROM,
};

static const rtk_argument_rule play_rules[] = {
    [PLAY_TREE] = {"tree", .kind = RTK_ARGUMENT_TREE},
    [PLAY_SPEED] = {"speed", RTK_NUMBER_RULE(1, -RTK_FASTEST_PLAY, RTK_FASTEST_PLAY)},
    [PLAY_SPEED_FROM] = {"speed_from", .kind = RTK_ARGUMENT_VALUE, .optional = true},
    [PLAY_TIME] = {"time", RTK_NUMBER_RULE(0, 0, LARGEST)},
    [PLAY_REFLECT] = {"reflect", RTK_NUMBER_RULE(1, 0, 1)},
    [PLAY_PHASE_FROM] = {"phase_from", .kind = RTK_ARGUMENT_VALUE, .optional = true},
};

static void begin_playing(rtk_player *player, const rtk_argument *arguments)
{
    rtk_player_play(player, arguments[PLAY_TREE].index, arguments[PLAY_REFLECT].number != 0);
    rtk_player_set_time(player, arguments[PLAY_TIME].number);
}

static void keep_playing(rtk_player *player, const rtk_argument *arguments)
{
    uint32_t from = arguments[PLAY_SPEED_FROM].index;
    float factor = from == RTK_ABSENT ? 1 : player->now.values[from];
    rtk_player_set_speed(player, arguments[PLAY_SPEED].number * factor);

    from = arguments[PLAY_PHASE_FROM].index;
    if (from != RTK_ABSENT && player->now.values[from] > 0)
        rtk_player_set_time(player, player->now.values[from] * player->now.layers[0].length);
}

const rtk_behavior rtk_behavior_play = {
    .name = "play",
    RTK_RULES(play_rules),
    .begin = begin_playing,
    .update = keep_playing,
};

enum {
    SET_PARAMETER,
    SET_FROM,
    SET_SCALE,
    SET_OFFSET,
    SET_MIN,
    SET_MAX,
    SET_RATE,
};

static const rtk_argument_rule set_rules[] = {
    [SET_PARAMETER] = {"parameter", .kind = RTK_ARGUMENT_PARAMETER},
    [SET_FROM] = {"from", .kind = RTK_ARGUMENT_VALUE, .optional = true},
    [SET_SCALE] = {"scale", RTK_NUMBER_RULE(1, -LARGEST, LARGEST)},
    [SET_OFFSET] = {"offset", RTK_NUMBER_RULE(0, -LARGEST, LARGEST)},
    [SET_MIN] = {"min", RTK_NUMBER_RULE(-LARGEST, -LARGEST, LARGEST)},
    [SET_MAX] = {"max", RTK_NUMBER_RULE(LARGEST, -LARGEST, LARGEST)},
    [SET_RATE] = {"rate", RTK_NUMBER_RULE(0, 0, LARGEST)},
};

static const char *object_to_set(const rtk_argument *arguments)
{
    return arguments[SET_MIN].number > arguments[SET_MAX].number ? "min is above max" : NULL;
}

static void set_parameter(rtk_player *player, const rtk_argument *arguments)
{
    uint32_t from = arguments[SET_FROM].index;
    float source = from == RTK_ABSENT ? 0 : player->now.values[from];
    float goal = rtk_clampf(source * arguments[SET_SCALE].number + arguments[SET_OFFSET].number,
                            arguments[SET_MIN].number, arguments[SET_MAX].number);

    float *parameter = &player->now.values[arguments[SET_PARAMETER].index];
    float stride = arguments[SET_RATE].number * player->frame_time;
    *parameter = stride > 0 ? rtk_clampf(goal, *parameter - stride, *parameter + stride) : goal;
}

const rtk_behavior rtk_behavior_set = {
    .name = "set",
    RTK_RULES(set_rules),
    .objection = object_to_set,
    .update = set_parameter,
};
