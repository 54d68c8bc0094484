#include "animation/layers.h"

#include <string.h>

#define STANCE_FADE 0.25f

/* The new layer contributes in its first frame already. */
static void push(rtk_player *player, rtk_layer layer, float fade)
{
    rtk_playback *now = &player->now;
    layer.fade = fade;
    layer.age = player->frame_time;
    memmove(now->layers + 1, now->layers, (RTK_MAX_LAYERS - 1) * sizeof layer);
    now->layers[0] = layer;
    if (now->layer_count < RTK_MAX_LAYERS)
        now->layer_count++;
}

static void mix_layer(rtk_player *player, uint32_t index)
{
    rtk_layer *layer = &player->now.layers[index];
    rtk_mix *mix = &player->mixes[index];
    if (index == 0)
        memcpy(layer->parameters, player->now.values, sizeof layer->parameters);

    rtk_mix_tree(&player->animation->trees[layer->tree], layer->parameters, mix);
    layer->length = mix->length;
    layer->looping = mix->looping;
}

static void set_phase(rtk_layer *layer, double phase)
{
    if (layer->looping)
        layer->phase = phase - floor(phase);
    else
        layer->phase = phase < 0 ? 0 : phase > 1 ? 1 : phase;
}

void rtk_player_play(rtk_player *player, uint32_t tree, bool reflects)
{
    rtk_layer layer = {
        .tree = tree, .speed = 1, .reflects = reflects, .mirrored = player->now.mirrored != 0};
    push(player, layer, player->fade);
    mix_layer(player, 0);
}

void rtk_player_set_time(rtk_player *player, float seconds)
{
    rtk_layer *layer = &player->now.layers[0];
    set_phase(layer, (double)seconds / layer->length);
}

void rtk_player_set_speed(rtk_player *player, float speed)
{
    player->now.layers[0].speed = rtk_clampf(speed, -RTK_FASTEST_PLAY, RTK_FASTEST_PLAY);
}

void rtk_player_reset(rtk_player *player)
{
    rtk_playback *now = &player->now;
    memset(now->values, 0, RTK_MAX_PARAMETERS * sizeof now->values[0]);
    now->mirrored = false;
    now->layers[0].fade = 0;
    player->fade = 0;
}

void rtk_layers_advance(rtk_player *player)
{
    for (uint32_t i = 0; i < player->now.layer_count; i++) {
        rtk_layer *layer = &player->now.layers[i];
        set_phase(layer, layer->phase + (double)player->frame_time * layer->speed / layer->length);
        layer->age = rtk_minf(layer->age + player->frame_time, layer->fade);
    }
}

static void follow_stance(rtk_player *player)
{
    rtk_layer newest = player->now.layers[0];
    if (newest.mirrored == player->now.mirrored)
        return;

    newest.mirrored = !newest.mirrored;
    if (newest.reflects)
        push(player, newest, STANCE_FADE);
    else
        player->now.layers[0] = newest;
}

static void drop_hidden_layers(rtk_playback *now)
{
    for (uint32_t i = 0; i < now->layer_count; i++) {
        if (now->layers[i].age >= now->layers[i].fade)
            now->layer_count = i + 1;
    }
}

/* How much of what lies beneath it a layer covers. It eases in and out. */
static float cover(const rtk_layer *layer)
{
    float share = layer->age / layer->fade;
    return share * share * (3 - 2 * share);
}

static void mirror_attributes(const rtk_animation_source *set, rtk_attribute_values *attributes)
{
    rtk_attribute_values given = *attributes;
    attributes->present = 0;
    for (uint32_t i = 0; i < set->attribute_count; i++) {
        uint32_t opposite = set->attributes[i].opposite;
        attributes->values[i] = given.values[opposite];
        attributes->present |= (given.present >> opposite & 1) << i;
    }
}

static void blend_attributes(rtk_attribute_values *attributes, const rtk_attribute_values *other,
                             uint32_t count, float share)
{
    attributes->present &= other->present;
    for (uint32_t i = 0; i < count; i++) {
        float blended = rtk_lerpf(attributes->values[i], other->values[i], share);
        attributes->values[i] = attributes->present >> i & 1 ? blended : 0;
    }
}

static void evaluate(rtk_player *player, uint32_t index, rtk_joint_pose *pose,
                     rtk_attribute_values *attributes)
{
    const rtk_animation_source *set = player->animation->source;
    const rtk_layer *layer = &player->now.layers[index];
    mix_layer(player, index);
    rtk_mix_pose(&player->mixes[index], (float)layer->phase, set->skeleton.count, pose);
    rtk_mix_attributes(&player->mixes[index], (float)layer->phase, attributes);

    if (layer->mirrored && layer->reflects) {
        rtk_pose_mirror(&set->skeleton, pose);
        mirror_attributes(set, attributes);
    }
}

void rtk_layers_blend(rtk_player *player)
{
    const rtk_animation_source *set = player->animation->source;
    follow_stance(player);
    drop_hidden_layers(&player->now);

    uint32_t oldest = player->now.layer_count - 1;
    evaluate(player, oldest, player->pose, &player->attributes);
    player->layer_weights[oldest] = 1;

    for (uint32_t index = oldest; index-- > 0;) {
        rtk_joint_pose pose[RTK_MAX_JOINTS];
        rtk_attribute_values attributes;
        evaluate(player, index, pose, &attributes);

        float share = cover(&player->now.layers[index]);
        rtk_pose_blend(player->pose, pose, set->skeleton.count, share);
        blend_attributes(&player->attributes, &attributes, set->attribute_count, share);

        player->layer_weights[index] = share;
        for (uint32_t older = index + 1; older <= oldest; older++)
            player->layer_weights[older] *= 1 - share;
    }
}
