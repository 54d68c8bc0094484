#include "animation/player.h"

#include "animation/layers.h"
#include "animation/link.h"

/* No mix is shorter than its shortest clip, but for rounding. */
#define SHORTEST_MIX 1e-4f

void rtk_player_start(rtk_player *player, const rtk_animation *animation, float frame_time,
                      void *game)
{
    *player = (rtk_player){.animation = animation, .frame_time = frame_time, .game = game};
    player->now.state = animation->start;
}

static void read_clock(rtk_player *player)
{
    rtk_playback *now = &player->now;
    const rtk_layer *newest = &now->layers[0];
    double end = newest->speed < 0 ? 0 : 1;
    now->values[RTK_VALUE_TIME] = (float)now->state_frames * player->frame_time;
    now->values[RTK_VALUE_PHASE] = (float)newest->phase;
    now->values[RTK_VALUE_FINISHED] = !newest->looping && newest->phase == end;
}

static bool holds(const rtk_condition *condition, const float *values)
{
    float value = values[condition->value];
    if (value == condition->number)
        return condition->orders & RTK_EQUAL;
    return condition->orders & (value < condition->number ? RTK_BELOW : RTK_ABOVE);
}

static bool is_open(const rtk_transition *transition, const float *values)
{
    for (uint32_t i = 0; i < transition->condition_count; i++) {
        if (!holds(&transition->conditions[i], values))
            return false;
    }
    return true;
}

static void take(rtk_player *player, const rtk_state *state, const rtk_transition *transition)
{
    for (uint32_t i = 0; i < state->action_count; i++) {
        const rtk_action *action = &state->actions[i];
        if (action->behavior->end)
            action->behavior->end(player, action->arguments);
    }

    player->now.state = transition->target;
    player->now.state_frames = 0;
    player->now.values[RTK_VALUE_TIME] = 0;
    player->fade = transition->fade;
}

/* True if a state was entered. */
static bool move_on(rtk_player *player)
{
    rtk_layers_advance(player);
    if (player->now.state_frames < UINT32_MAX)
        player->now.state_frames++;
    read_clock(player);

    const rtk_state *state = &player->animation->states[player->now.state];
    for (uint32_t i = 0; i < state->transition_count; i++) {
        if (is_open(&state->transitions[i], player->now.values)) {
            take(player, state, &state->transitions[i]);
            return true;
        }
    }
    return false;
}

void rtk_player_step(rtk_player *player)
{
    bool entered = player->now.layer_count == 0 || move_on(player);
    const rtk_state *state = &player->animation->states[player->now.state];
    const rtk_action *end = state->actions + state->action_count;

    for (const rtk_action *action = state->actions; action < end; action++) {
        if (entered && action->behavior->begin) {
            action->behavior->begin(player, action->arguments);
            read_clock(player);
        }
        if (action->behavior->update)
            action->behavior->update(player, action->arguments);
    }

    rtk_layers_blend(player);
    for (const rtk_action *action = state->actions; action < end; action++) {
        if (action->behavior->adjust)
            action->behavior->adjust(player, action->arguments);
    }
}

bool rtk_player_attribute(const rtk_player *player, const char *name, float *value)
{
    uint32_t attribute = rtk_find_attribute(player->animation->source, name);
    if (attribute == RTK_ABSENT || !(player->attributes.present >> attribute & 1))
        return false;
    *value = player->attributes.values[attribute];
    return true;
}

static bool are_moderate(const float *parameters)
{
    for (int i = 0; i < RTK_MAX_PARAMETERS; i++) {
        if (!(fabsf(parameters[i]) <= RTK_LARGEST_NUMBER))
            return false;
    }
    return true;
}

static bool layer_is_sound(const rtk_layer *layer, const rtk_animation *animation)
{
    return layer->tree < animation->tree_count && layer->phase >= 0 && layer->phase <= 1 &&
           fabsf(layer->speed) <= RTK_FASTEST_PLAY && layer->length >= SHORTEST_MIX &&
           layer->age >= 0 && layer->fade >= 0 && isfinite(layer->fade) && layer->mirrored <= 1 &&
           are_moderate(layer->parameters);
}

bool rtk_playback_is_sound(const rtk_playback *playback, const rtk_animation *animation)
{
    if (playback->layer_count < 1 || playback->layer_count > RTK_MAX_LAYERS ||
        playback->state >= animation->source->state_count || playback->mirrored > 1)
        return false;

    for (uint32_t i = 0; i < playback->layer_count; i++) {
        if (!layer_is_sound(&playback->layers[i], animation))
            return false;
    }
    return are_moderate(playback->values);
}
