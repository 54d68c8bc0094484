#include "channels.h"

#include "level/file.h"
#include "pilot/pilot.h"
#include "world/world.h"

#define DIRECTION_LABELS "up_left|up|up_right|left|none|right|down_left|down|down_right"

#define POSITION(row)                                                         \
    {                                                                         \
        RTK_FIELD(row, position, RTK_I16), .role = RTK_POSITION, .unit = "px" \
    }
#define CORNER(name, row, member, corner_role)                                        \
    {                                                                                 \
        RTK_FIELD_AS(name, row, member, RTK_I16), .role = (corner_role), .unit = "px" \
    }

static const rtk_field controls_fields[] = {
    {RTK_FIELD(controls_row, x, RTK_I8), .min = -1, .max = 1, .keys = "Left=-1 A=-1 Right=1 D=1"},
    {RTK_FIELD(controls_row, y, RTK_I8), .min = -1, .max = 1, .keys = "Up=-1 W=-1 Down=1 S=1"},
    {RTK_FIELD(controls_row, fire, RTK_BOOL), .keys = "Space"},
    {RTK_FIELD_AS("shop", controls_row, order, RTK_U8), .labels = ORDER_LABELS,
     .max = ORDER_COUNT - 1, .keys = "1=wings 2=side 3=rear 4=laser 5=repair Enter=leave"},
};

static const rtk_field scenery_fields[] = {
    {RTK_FIELD(scenery_row, id, RTK_U16), .role = RTK_KEY},
    CORNER("box_min", scenery_row, box.min, RTK_BOX_MIN),
    CORNER("box_max", scenery_row, box.max, RTK_BOX_MAX),
};

static const rtk_field ship_fields[] = {
    POSITION(ship_row),
    CORNER("hull_min", ship_row, hull.min, RTK_BOX_MIN),
    CORNER("hull_max", ship_row, hull.max, RTK_BOX_MAX),
    {RTK_FIELD(ship_row, scroll, RTK_I16), .unit = "px"},
    {RTK_FIELD(ship_row, stage, RTK_U8), .labels = STAGE_LABELS},
    {RTK_FIELD(ship_row, shields, RTK_U8)},
    {RTK_FIELD(ship_row, cash, RTK_I32)},
    {RTK_FIELD(ship_row, wings, RTK_BOOL)},
    {RTK_FIELD(ship_row, side, RTK_BOOL)},
    {RTK_FIELD(ship_row, rear, RTK_BOOL)},
    {RTK_FIELD(ship_row, laser, RTK_BOOL)},
};

static const rtk_field bolt_fields[] = {
    {RTK_FIELD(bolt_row, weapon, RTK_U8), .labels = WEAPON_LABELS},
    POSITION(bolt_row),
    CORNER("hull_min", bolt_row, hull.min, RTK_BOX_MIN),
    CORNER("hull_max", bolt_row, hull.max, RTK_BOX_MAX),
};

static const rtk_field body_fields[] = {
    {RTK_FIELD(body_row, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(body_row, kind, RTK_U8), .labels = KIND_LABELS},
    POSITION(body_row),
    CORNER("hull_min", body_row, hull.min, RTK_BOX_MIN),
    CORNER("hull_max", body_row, hull.max, RTK_BOX_MAX),
    {RTK_FIELD(body_row, health, RTK_I16)},
    {RTK_FIELD(body_row, owner, RTK_U32)},
    {RTK_FIELD(body_row, parent, RTK_U32), .role = RTK_PARENT},
};

static const rtk_field incident_fields[] = {
    {RTK_FIELD_AS("type", event_row, what, RTK_U8), .labels = "damage|healing"},
    {RTK_FIELD_AS("source", event_row, id, RTK_U32)},
    {RTK_FIELD(event_row, kind, RTK_U8), .labels = KIND_LABELS},
    {RTK_FIELD_AS("shields", event_row, amount, RTK_I16)},
};

static const rtk_field kill_fields[] = {
    {RTK_FIELD_AS("cause", event_row, what, RTK_U8), .labels = "shot_down|rammed|left"},
    {RTK_FIELD(event_row, id, RTK_U32)},
    {RTK_FIELD(event_row, kind, RTK_U8), .labels = KIND_LABELS},
};

static const rtk_field pickup_fields[] = {
    {RTK_FIELD_AS("outcome", event_row, what, RTK_U8), .labels = "collected|missed|bought"},
    {RTK_FIELD(event_row, id, RTK_U32)},
    {RTK_FIELD(event_row, kind, RTK_U8), .labels = KIND_LABELS},
    {RTK_FIELD_AS("cash", event_row, amount, RTK_I16)},
};

static const rtk_field forecast_fields[] = {
    {RTK_FIELD(forecast_row, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(forecast_row, ahead, RTK_U8), .role = RTK_AHEAD, .unit = "frames"},
    {RTK_FIELD(forecast_row, exact, RTK_BOOL), .role = RTK_EXACT},
    POSITION(forecast_row),
    CORNER("box_min", forecast_row, box.min, RTK_BOX_MIN),
    CORNER("box_max", forecast_row, box.max, RTK_BOX_MAX),
};

static const rtk_field decision_fields[] = {
    {RTK_FIELD(decision_row, digest, RTK_U32)},
    {RTK_FIELD(decision_row, goal, RTK_U8), .labels = GOAL_LABELS},
    {RTK_FIELD(decision_row, target, RTK_U32)},
    {RTK_FIELD(decision_row, proposed, RTK_U8), .labels = DIRECTION_LABELS},
    {RTK_FIELD(decision_row, chosen, RTK_U8), .labels = DIRECTION_LABELS},
    {RTK_FIELD(decision_row, maneuver, RTK_U8), .labels = PURPOSE_LABELS},
    {RTK_FIELD(decision_row, horizon, RTK_U8), .unit = "frames"},
    {RTK_FIELD(decision_row, verified, RTK_BOOL)},
    {RTK_FIELD(decision_row, contact, RTK_I8), .unit = "frames"},
    {RTK_FIELD(decision_row, fault, RTK_U8), .labels = FAULT_LABELS},
};

const rtk_channel shooter_channels[CHANNEL_COUNT] = {
    [CHANNEL_CONTROLS] = {RTK_CHANNEL("controls", controls_row, controls_fields, 1),
                          .flags = RTK_INPUT | RTK_HELD},
    [CHANNEL_SCENERY] = {RTK_CHANNEL("scenery", scenery_row, scenery_fields, MAX_WALLS),
                         .flags = RTK_HELD},
    [CHANNEL_SHIP] = {RTK_CHANNEL("ship", ship_row, ship_fields, 1)},
    [CHANNEL_BOLT] = {RTK_CHANNEL("bolt", bolt_row, bolt_fields, MAX_BOLTS)},
    [CHANNEL_BODY] = {RTK_CHANNEL("body", body_row, body_fields, MAX_BODIES)},
    [CHANNEL_INCIDENT] = {RTK_CHANNEL("incident", event_row, incident_fields, MAX_EVENTS)},
    [CHANNEL_KILL] = {RTK_CHANNEL("kill", event_row, kill_fields, MAX_EVENTS)},
    [CHANNEL_PICKUP] = {RTK_CHANNEL("pickup", event_row, pickup_fields, MAX_EVENTS)},
    [CHANNEL_FORECAST] = {RTK_CHANNEL("body_forecast", forecast_row, forecast_fields,
                                      MAX_TRACKS *MAX_HORIZON),
                          .forecasts = "body"},
    [CHANNEL_DECISION] = {RTK_CHANNEL("decision", decision_row, decision_fields, 1)},
};
