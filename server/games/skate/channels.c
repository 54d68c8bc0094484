#include "channels.h"

#define MOST_BODIES (SKATE_BAIL_BODIES + SKATE_MOST_PEDESTRIANS + SKATE_MOST_VEHICLES)

static const rtk_field controls_fields[] = {
    {RTK_FIELD(skate_controls, push, RTK_F32), .min = 0, .max = 1, .keys = "Up W"},
    {RTK_FIELD(skate_controls, steer, RTK_F32), .min = -1, .max = 1,
     .keys = "Left=1 A=1 Right=-1 D=-1"},
    {RTK_FIELD(skate_controls, brake, RTK_F32), .min = 0, .max = 1, .keys = "Down S"},
    {RTK_FIELD(skate_controls, ollie, RTK_BOOL), .keys = "Space"},
};

static const rtk_field command_fields[] = {
    {RTK_FIELD(skate_command, action, RTK_U8), .labels = SKATE_ACTION_LABELS,
     .keys = "X=switch B=bail Q=step_off E=step_on M=set_marker R=to_marker Backspace=teleport"},
    {RTK_FIELD(skate_command, destination, RTK_U16), .keys = "none"},
};

static const rtk_field scenery_fields[] = {
    {RTK_FIELD(skate_scenery_row, vertices, RTK_F32), .role = RTK_VERTICES, .unit = "m"},
    {RTK_FIELD(skate_scenery_row, category, RTK_U8)},
};

static const rtk_field edge_fields[] = {
    {"vertices", RTK_F32, .size = sizeof(rtk_segment), .role = RTK_VERTICES, .unit = "m"},
};

static const rtk_field candidate_fields[] = {
    {RTK_FIELD(skate_candidate, source, RTK_U8), .labels = SKATE_SOURCE_LABELS},
    {RTK_FIELD(skate_candidate, checkpoint, RTK_I32)},
    {RTK_FIELD(skate_candidate, rank, RTK_I32)},
    {RTK_FIELD_AS("rejected", skate_candidate, verdict.rejected, RTK_U8),
     .labels = SKATE_REJECTION_LABELS},
    {RTK_FIELD_AS("ground", skate_candidate, verdict.ground_fault, RTK_U8),
     .labels = SKATE_GROUND_FAULT_LABELS},
    {RTK_FIELD(skate_candidate, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
};

#define PLACE_FIELDS(row)                                                                        \
    {RTK_FIELD_AS("position", row, place.position, RTK_F32), .role = RTK_POSITION, .unit = "m"}, \
        {RTK_FIELD_AS("heading", row, place.heading, RTK_F32), .unit = "rad"},                   \
        {RTK_FIELD_AS("stance", row, place.stance, RTK_U8), .labels = SKATE_STANCE_LABELS},      \
    {                                                                                            \
        RTK_FIELD_AS("on_foot", row, place.on_foot, RTK_BOOL)                                    \
    }

static const rtk_field recovery_fields[] = {
    {RTK_FIELD(skate_recovery, source, RTK_U8), .labels = SKATE_SOURCE_LABELS},
    {RTK_FIELD(skate_recovery, checkpoint, RTK_I32)},
    PLACE_FIELDS(skate_recovery),
};

static const rtk_field skater_fields[] = {
    {RTK_FIELD(skate_skater_row, state, RTK_U8), .labels = SKATE_STATE_LABELS},
    {RTK_FIELD(skate_skater_row, state_age, RTK_U32), .unit = "frames"},
    {RTK_FIELD(skate_skater_row, measurements, RTK_U32)},
    {RTK_FIELD(skate_skater_row, com, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD(skate_skater_row, root, RTK_F32), .unit = "m"},
    {RTK_FIELD(skate_skater_row, heading, RTK_F32), .role = RTK_ROTATION, .unit = "rad"},
    {RTK_FIELD(skate_skater_row, velocity, RTK_F32), .unit = "m/s"},
    {RTK_FIELD(skate_skater_row, speed, RTK_F32), .unit = "m/s"},
    {RTK_FIELD(skate_skater_row, stance, RTK_U8), .labels = SKATE_STANCE_LABELS},
    {RTK_FIELD(skate_skater_row, riding_switch, RTK_BOOL)},
    {RTK_FIELD(skate_skater_row, category, RTK_U8)},
    {RTK_FIELD(skate_skater_row, mishap, RTK_U8), .labels = SKATE_MISHAP_LABELS},
    {RTK_FIELD(skate_skater_row, wipeout, RTK_U32), .unit = "frames"},
    {RTK_FIELD(skate_skater_row, countdown, RTK_U32), .unit = "frames"},
    {RTK_FIELD(skate_skater_row, teleport, RTK_U8), .labels = "none|request|reply"},
};

static const rtk_field body_fields[] = {
    {RTK_FIELD(skate_body_row, id, RTK_I16), .role = RTK_KEY},
    {RTK_FIELD(skate_body_row, kind, RTK_U8), .labels = "board|ragdoll|pedestrian|vehicle"},
    {RTK_FIELD(skate_body_row, parent, RTK_I16), .role = RTK_PARENT},
    {RTK_FIELD_AS("position", skate_body_row, body.frame.position, RTK_F32), .role = RTK_POSITION,
     .unit = "m"},
    {RTK_FIELD_AS("rotation", skate_body_row, body.frame.rotation, RTK_F32), .role = RTK_ROTATION},
    {RTK_FIELD_AS("velocity", skate_body_row, body.velocity, RTK_F32), .unit = "m/s"},
    {RTK_FIELD_AS("angular_velocity", skate_body_row, body.spin, RTK_F32), .unit = "rad/s"},
    {RTK_FIELD_AS("box_min", skate_body_row, hull.min, RTK_F32), .role = RTK_BOX_MIN, .unit = "m"},
    {RTK_FIELD_AS("box_max", skate_body_row, hull.max, RTK_F32), .role = RTK_BOX_MAX, .unit = "m"},
};

static const rtk_field checkpoint_fields[] = {
    {RTK_FIELD(skate_checkpoint, id, RTK_I32), .role = RTK_KEY},
    PLACE_FIELDS(skate_checkpoint),
    {RTK_FIELD(skate_checkpoint, category, RTK_U8)},
    {RTK_FIELD(skate_checkpoint, score, RTK_I32)},
};

static const rtk_field forecast_fields[] = {
    {RTK_FIELD(skate_forecast_row, ahead, RTK_U16), .role = RTK_AHEAD, .unit = "frames"},
    {RTK_FIELD(skate_forecast_row, com, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD_AS("box_min", skate_forecast_row, box.min, RTK_F32), .role = RTK_BOX_MIN,
     .unit = "m"},
    {RTK_FIELD_AS("box_max", skate_forecast_row, box.max, RTK_F32), .role = RTK_BOX_MAX,
     .unit = "m"},
    {RTK_FIELD(skate_forecast_row, exact, RTK_BOOL), .role = RTK_EXACT},
    {RTK_FIELD(skate_forecast_row, state, RTK_U8), .labels = SKATE_STATE_LABELS},
    {RTK_FIELD(skate_forecast_row, landing, RTK_BOOL)},
};

const rtk_channel skate_channels[SKATE_CHANNELS] = {
    [SKATE_CONTROLS] = {RTK_CHANNEL("controls", skate_controls, controls_fields, 1),
                        .flags = RTK_INPUT | RTK_HELD},
    [SKATE_COMMAND] = {RTK_CHANNEL("command", skate_command, command_fields, SKATE_MOST_COMMANDS),
                       .flags = RTK_INPUT},
    [SKATE_SCENERY] = {RTK_CHANNEL("scenery", skate_scenery_row, scenery_fields,
                                   SKATE_MOST_SCENERY),
                       .flags = RTK_HELD},
    [SKATE_EDGE] = {RTK_CHANNEL("edge", rtk_segment, edge_fields, SKATE_MOST_EDGE_ROWS),
                    .flags = RTK_HELD},
    [SKATE_CANDIDATE] = {RTK_CHANNEL("candidate", skate_candidate, candidate_fields,
                                     SKATE_MOST_CANDIDATES)},
    [SKATE_RECOVERY] = {RTK_CHANNEL("recovery", skate_recovery, recovery_fields, 1)},
    [SKATE_TRAVEL] = {RTK_CHANNEL("travel", skate_recovery, recovery_fields, 1)},
    [SKATE_SKATER] = {RTK_CHANNEL("skater", skate_skater_row, skater_fields, 1)},
    [SKATE_BODY] = {RTK_CHANNEL("body", skate_body_row, body_fields, MOST_BODIES)},
    [SKATE_CHECKPOINT_SAVED] = {RTK_CHANNEL("checkpoint_saved", skate_checkpoint, checkpoint_fields,
                                            1)},
    [SKATE_CHECKPOINT] = {RTK_CHANNEL("checkpoint", skate_checkpoint, checkpoint_fields,
                                      SKATE_HISTORY_SIZE),
                          .flags = RTK_HELD},
    [SKATE_FORECAST] = {RTK_CHANNEL("skater_forecast", skate_forecast_row, forecast_fields,
                                    SKATE_MOST_FORECASTS),
                        .forecasts = "skater"},
};

skate_input skate_read_input(rtk_host *host)
{
    uint32_t count;
    skate_input input = {.controls =
                             *(const skate_controls *)host->input(host, SKATE_CONTROLS, &count)};
    const skate_command *commands = host->input(host, SKATE_COMMAND, &input.command_count);
    for (uint32_t i = 0; i < input.command_count; i++)
        input.commands[i] = commands[i];
    return input;
}

void skate_propose_input(rtk_host *host, const skate_input *input)
{
    host->publish(host, SKATE_CONTROLS, &input->controls, 1);
    if (input->command_count)
        host->publish(host, SKATE_COMMAND, input->commands, input->command_count);
}

static skate_skater_row skater_row(const skate_world *world)
{
    const skate_publication *physical = &world->physical;
    return (skate_skater_row){
        .state = physical->state,
        .stance = physical->stance,
        .riding_switch = physical->riding_switch,
        .category = physical->category,
        .mishap = world->skater.bail.mishap,
        .teleport = physical->teleport,
        .state_age = physical->state_age,
        .measurements = world->manager.measurements,
        .wipeout = world->skater.bail.wipeout,
        .countdown = world->skater.bail.countdown,
        .com = physical->com,
        .root = physical->root.position,
        .velocity = physical->velocity,
        .heading = physical->heading,
        .speed = physical->speed,
    };
}

static rtk_box hull_along(rtk_vec3 center, rtk_vec3 half_axis, float radius)
{
    rtk_segment axis = {rtk_sub(center, half_axis), rtk_add(center, half_axis)};
    return rtk_box_grow(rtk_segment_box(axis), radius);
}

static skate_body_row board_row(const rtk_body *board)
{
    rtk_vec3 half_axis = rtk_scale(rtk_quat_forward(board->frame.rotation),
                                   (SKATE_DECK_LENGTH - SKATE_DECK_WIDTH) / 2);
    return (skate_body_row){0, -1, SKATE_BOARD_BODY, *board,
                            hull_along(board->frame.position, half_axis, SKATE_DECK_WIDTH / 2)};
}

static skate_body_row limb_row(const rtk_body *body, int id)
{
    const skate_limb *limb = &skate_limbs[id];
    int parent = limb->parent < 0 ? -1 : SKATE_FIRST_LIMB_ID + limb->parent;
    rtk_vec3 half_axis = rtk_scale(rtk_quat_up(body->frame.rotation), limb->half_length);
    return (skate_body_row){(int16_t)(SKATE_FIRST_LIMB_ID + id), (int16_t)parent,
                            SKATE_RAGDOLL_BODY, *body,
                            hull_along(body->frame.position, half_axis, limb->radius)};
}

static skate_body_row crowd_row(const skate_route *route, int index, uint32_t frame)
{
    rtk_body body = skate_route_body(route, frame);
    rtk_capsule shape = skate_route_shape(route, body.frame);
    rtk_box hull = rtk_box_grow(rtk_segment_box(shape.axis), shape.radius);
    return (skate_body_row){(int16_t)(SKATE_FIRST_CROWD_ID + index), -1,
                            route->vehicle ? SKATE_VEHICLE_BODY : SKATE_PEDESTRIAN_BODY, body,
                            rtk_box_include(hull, body.frame.position)};
}

static void publish_bodies(rtk_host *host, const skate_level *level, const skate_world *world)
{
    skate_body_row rows[MOST_BODIES];
    uint32_t count = 0;
    rows[count++] = board_row(&world->skater.board);
    for (int id = 0; world->physical.ragdoll && id < SKATE_LIMBS; id++)
        rows[count++] = limb_row(&world->skater.bail.bodies[id], id);
    for (int i = 0; i < level->crowd.count; i++)
        rows[count++] = crowd_row(&level->crowd.routes[i], i, world->frame);
    host->publish(host, SKATE_BODY, rows, count);
}

void skate_publish_world(rtk_host *host, const skate_level *level, const skate_world *world,
                         const skate_decisions *decisions)
{
    if (decisions->candidate_count) {
        host->publish(host, SKATE_CANDIDATE, decisions->candidates, decisions->candidate_count);
        host->publish(host, SKATE_RECOVERY, &decisions->recovery, 1);
    } else if (decisions->recovery_count) {
        host->publish(host, SKATE_TRAVEL, &decisions->recovery, 1);
    }

    skate_skater_row skater = skater_row(world);
    host->publish(host, SKATE_SKATER, &skater, 1);
    publish_bodies(host, level, world);

    const skate_history *history = &world->manager.history;
    if (decisions->saved_count)
        host->publish(host, SKATE_CHECKPOINT_SAVED, &decisions->saved, 1);
    if (world->frame == 0 || decisions->saved_count || decisions->candidate_count)
        host->publish(host, SKATE_CHECKPOINT, history->entries, history->count);
}
