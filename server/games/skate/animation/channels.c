#include "animation/channels.h"

#include <string.h>

#include "animation/linker.h"

/* Causes come before their effects. */
enum {
    BUMP,
    GRAPH,
    BLEND,
    POSE,
};

enum {
    MOST_BLEND_ROWS = RTK_MAX_LAYERS * RTK_MAX_MIX_NODES
};

static const rtk_field bump_fields[] = {
    {RTK_FIELD(skate_bump, acceleration, RTK_F32), .unit = "m/s^2"},
    {RTK_FIELD(skate_bump, mirrored, RTK_BOOL)},
    {RTK_FIELD(skate_bump, x, RTK_F32)},
    {RTK_FIELD(skate_bump, y, RTK_F32)},
};

/* "a|b|c", or NULL if memory ran out. */
static const char *labels_of(rtk_names names, rtk_arena *arena)
{
    char *labels = rtk_arena_take(arena, names.count, RTK_MAX_NAME_LENGTH + 1);
    char *end = labels;
    for (uint32_t i = 0; labels && i < names.count; i++) {
        if (i > 0)
            *end++ = '|';
        end = stpcpy(end, rtk_names_at(names, i));
    }
    return labels;
}

/* Gives the channel a copy of its fields that will last, and returns room for more after them. */
static rtk_field *keep_fields(rtk_channel *channel, uint32_t more, rtk_arena *arena)
{
    uint32_t count = channel->field_count;
    rtk_field *fields = rtk_arena_take(arena, count + more, sizeof *fields);
    if (!fields)
        return NULL;

    channel->fields = memcpy(fields, channel->fields, count * sizeof *fields);
    channel->field_count += more;
    return fields + count;
}

static void name_floats(rtk_field *fields, rtk_names names, uint32_t offset)
{
    for (uint32_t i = 0; i < names.count; i++) {
        fields[i] = (rtk_field){.name = rtk_names_at(names, i),
                                .type = RTK_F32,
                                .offset = offset + i * sizeof(float),
                                .size = sizeof(float)};
    }
}

static bool describe_graph(const rtk_animation_source *set, rtk_arena *arena, rtk_channel *channel)
{
    const char *states = labels_of(RTK_NAMES(set->states, set->state_count), arena);
    const rtk_field fields[] = {
        {RTK_FIELD(skate_graph_row, state, RTK_U32), .labels = states},
        {RTK_FIELD(skate_graph_row, phase, RTK_F32)},
        {RTK_FIELD(skate_graph_row, mirrored, RTK_BOOL)},
    };
    *channel = (rtk_channel){RTK_CHANNEL("graph", skate_graph_row, fields, 1)};

    rtk_field *more = keep_fields(channel, set->parameter_count + set->attribute_count, arena);
    if (!states || !more)
        return false;
    name_floats(more, RTK_NAMES(set->parameters, set->parameter_count),
                offsetof(skate_graph_row, parameters));
    name_floats(more + set->parameter_count, RTK_NAMES(set->attributes, set->attribute_count),
                offsetof(skate_graph_row, attributes));
    return true;
}

static bool describe_blend(const rtk_animation_source *set, rtk_arena *arena, rtk_channel *channel)
{
    const char *clips = labels_of(RTK_NAMES(set->clips, set->clip_count), arena);
    const rtk_field fields[] = {
        {RTK_FIELD(skate_blend_row, layer, RTK_U8), .role = RTK_KEY},
        {RTK_FIELD(skate_blend_row, clip, RTK_U16), .role = RTK_KEY, .labels = clips},
        {RTK_FIELD(skate_blend_row, weight, RTK_F32)},
        {RTK_FIELD(skate_blend_row, time, RTK_F32), .unit = "s"},
    };
    *channel = (rtk_channel){RTK_CHANNEL("blend", skate_blend_row, fields, MOST_BLEND_ROWS)};
    return clips && keep_fields(channel, 0, arena);
}

static bool describe_pose(const rtk_skeleton *skeleton, rtk_arena *arena, rtk_channel *channel)
{
    const char *joints = labels_of(RTK_NAMES(skeleton->joints, skeleton->count), arena);
    const rtk_field fields[] = {
        {RTK_FIELD(skate_pose_row, joint, RTK_I16), .role = RTK_KEY},
        {RTK_FIELD_AS("name", skate_pose_row, joint, RTK_I16), .labels = joints},
        {RTK_FIELD(skate_pose_row, parent, RTK_I16), .role = RTK_PARENT},
        {RTK_FIELD(skate_pose_row, rotation, RTK_F32), .role = RTK_ROTATION},
        {RTK_FIELD(skate_pose_row, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    };
    *channel = (rtk_channel){RTK_CHANNEL("pose", skate_pose_row, fields, skeleton->count)};
    return joints && keep_fields(channel, 0, arena);
}

bool skate_describe_animation(skate_animator *animator, rtk_channel *channels)
{
    const rtk_animation_source *set = animator->player.animation->source;
    channels[BUMP] = (rtk_channel){RTK_CHANNEL("bump", skate_bump, bump_fields, 1)};
    return describe_graph(set, &animator->arena, &channels[GRAPH]) &&
           describe_blend(set, &animator->arena, &channels[BLEND]) &&
           describe_pose(&set->skeleton, &animator->arena, &channels[POSE]);
}

static void publish_graph(const rtk_player *player, rtk_host *host, uint32_t channel)
{
    skate_graph_row row = {.state = player->now.state,
                           .phase = (float)player->now.layers[0].phase,
                           .mirrored = player->now.mirrored};
    memcpy(row.parameters, player->now.values, sizeof row.parameters);
    memcpy(row.attributes, player->attributes.values, sizeof row.attributes);
    host->publish(host, channel, &row, 1);
}

/* Keeps one layer's rows in the order of their clips. A clip that is there twice adds up. */
static uint32_t insert_row(skate_blend_row *rows, uint32_t count, skate_blend_row row)
{
    uint32_t place = 0;
    while (place < count && rows[place].clip < row.clip)
        place++;
    if (place < count && rows[place].clip == row.clip) {
        rows[place].weight += row.weight;
        return count;
    }

    memmove(rows + place + 1, rows + place, (count - place) * sizeof *rows);
    rows[place] = row;
    return count + 1;
}

static uint32_t layer_rows(const rtk_player *player, uint32_t layer, skate_blend_row *rows)
{
    const rtk_mix *mix = &player->mixes[layer];
    uint32_t count = 0;
    for (const rtk_mix_node *node = mix->nodes; node < mix->nodes + mix->count; node++) {
        const rtk_clip *clip = node->tree->clip;
        if (!clip)
            continue;
        skate_blend_row row = {.layer = (uint8_t)layer,
                               .clip = (uint16_t)(clip - player->animation->source->clips),
                               .weight = node->share * player->layer_weights[layer],
                               .time = (float)player->now.layers[layer].phase * clip->length};
        count = insert_row(rows, count, row);
    }
    return count;
}

static void publish_blend(const rtk_player *player, rtk_host *host, uint32_t channel)
{
    skate_blend_row rows[MOST_BLEND_ROWS];
    uint32_t count = 0;
    for (uint32_t layer = 0; layer < player->now.layer_count; layer++)
        count += layer_rows(player, layer, rows + count);
    host->publish(host, channel, rows, count);
}

/* Rotations are relative to the parent, and the root's parent is the world. */
static void publish_pose(const rtk_player *player, rtk_transform root, rtk_host *host,
                         uint32_t channel)
{
    const rtk_skeleton *skeleton = &player->animation->source->skeleton;
    rtk_joint_pose placed[RTK_MAX_JOINTS];
    skate_pose_row rows[RTK_MAX_JOINTS];
    rtk_pose_place(skeleton, player->pose, root, placed);

    for (uint32_t i = 0; i < skeleton->count; i++) {
        rows[i] = (skate_pose_row){(int16_t)i, (int16_t)skeleton->joints[i].parent,
                                   player->pose[i].rotation, placed[i].translation};
    }
    rows[0].rotation = placed[0].rotation;
    host->publish(host, channel, rows, skeleton->count);
}

void skate_publish_animation(const skate_animator *animator, const skate_publication *physical,
                             rtk_host *host, uint32_t first)
{
    if (animator->flags & SKATE_BUMPED)
        host->publish(host, first + BUMP, &animator->bump, 1);
    publish_graph(&animator->player, host, first + GRAPH);
    publish_blend(&animator->player, host, first + BLEND);
    publish_pose(&animator->player, physical->root, host, first + POSE);
}
