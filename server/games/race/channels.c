#include "channels.h"

#include "forecast.h"
#include "scenery.h"

enum {
    MOST_COMMANDS = 8
};

static const rtk_field controls_fields[] = {
    {RTK_FIELD(controls, throttle, RTK_F32), .min = 0, .max = 1, .keys = "Up W"},
    {RTK_FIELD(controls, steer, RTK_F32), .min = -1, .max = 1, .keys = "Left=1 A=1 Right=-1 D=-1"},
    {RTK_FIELD(controls, brake, RTK_F32), .min = 0, .max = 1, .keys = "Down S"},
    {RTK_FIELD(controls, reverse, RTK_BOOL), .keys = "Shift"},
};

static const rtk_field command_fields[] = {
    {RTK_FIELD(command_row, action, RTK_U8), .labels = ACTIONS,
     .keys = "R=recover Backspace=restart", .weights = "resume=1000 restart=0.05"},
};

static const rtk_field scenery_fields[] = {
    {RTK_FIELD(scenery_row, id, RTK_U32), .role = RTK_KEY},
    {RTK_FIELD(scenery_row, kind, RTK_U8), .labels = SCENERY_KINDS},
    {RTK_FIELD(scenery_row, vertices, RTK_F32), .role = RTK_VERTICES, .unit = "m"},
};

static const rtk_field race_fields[] = {
    {RTK_FIELD(race_row, phase, RTK_U8), .labels = PHASES},
    {RTK_FIELD(race_row, seconds, RTK_F32), .unit = "s"},
};

static const rtk_field driver_fields[] = {
    {RTK_FIELD(driver_row, id, RTK_U16), .role = RTK_KEY},
    {RTK_FIELD(driver_row, pace_reason, RTK_U8), .labels = PACE_REASONS},
    {RTK_FIELD(driver_row, reverse, RTK_BOOL)},
    {RTK_FIELD(driver_row, pace_target, RTK_F32), .unit = "m/s"},
    {RTK_FIELD(driver_row, steer, RTK_F32)},
    {RTK_FIELD(driver_row, throttle, RTK_F32)},
    {RTK_FIELD(driver_row, brake, RTK_F32)},
};

static const rtk_field recovery_fields[] = {
    {RTK_FIELD(recovery_row, id, RTK_U8), .role = RTK_KEY},
    {RTK_FIELD(recovery_row, outcome, RTK_U8), .labels = "blocked|placed"},
    {RTK_FIELD(recovery_row, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
};

static const rtk_field contact_fields[] = {
    {RTK_FIELD(contact_row, id, RTK_U8), .role = RTK_KEY},
    {RTK_FIELD(contact_row, kind, RTK_U8), .labels = "barrier|car"},
    {RTK_FIELD(contact_row, other, RTK_I8)},
    {RTK_FIELD(contact_row, speed, RTK_F32), .unit = "m/s"},
};

static const rtk_field car_fields[] = {
    {RTK_FIELD(car_row, id, RTK_U16), .role = RTK_KEY},
    {RTK_FIELD(car_row, on_dirt, RTK_BOOL)},
    {RTK_FIELD(car_row, finished, RTK_BOOL)},
    {RTK_FIELD(car_row, surface_grip, RTK_F32)},
    {RTK_FIELD(car_row, impact_grip, RTK_F32)},
    {RTK_FIELD(car_row, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD(car_row, velocity, RTK_F32), .unit = "m/s"},
    {RTK_FIELD(car_row, heading, RTK_F32), .role = RTK_ROTATION, .unit = "rad"},
    {RTK_FIELD(car_row, speed, RTK_F32), .unit = "m/s"},
    {RTK_FIELD(car_row, slip, RTK_F32)},
    {RTK_FIELD(car_row, tire_wear, RTK_F32)},
    {RTK_FIELD(car_row, progress, RTK_F32), .unit = "m"},
    {RTK_FIELD(car_row, lap, RTK_U16)},
    {RTK_FIELD(car_row, gate, RTK_U8)},
    {RTK_FIELD(car_row, place, RTK_U8)},
};

static const rtk_field spin_fields[] = {
    {RTK_FIELD(spin_row, id, RTK_U8), .role = RTK_KEY},
    {RTK_FIELD(spin_row, speed, RTK_F32), .unit = "m/s"},
};

static const rtk_field lap_fields[] = {
    {RTK_FIELD(lap_row, id, RTK_U8), .role = RTK_KEY},
    {RTK_FIELD(lap_row, lap, RTK_U16)},
    {RTK_FIELD(lap_row, seconds, RTK_F32), .unit = "s"},
    {RTK_FIELD(lap_row, best, RTK_F32), .unit = "s"},
};

static const rtk_field forecast_fields[] = {
    {RTK_FIELD(forecast, id, RTK_U16), .role = RTK_KEY},
    {RTK_FIELD(forecast, ahead, RTK_U8), .role = RTK_AHEAD, .unit = "frames"},
    {RTK_FIELD(forecast, exact, RTK_BOOL), .role = RTK_EXACT},
    {RTK_FIELD(forecast, position, RTK_F32), .role = RTK_POSITION, .unit = "m"},
    {RTK_FIELD(forecast, box_min, RTK_F32), .role = RTK_BOX_MIN, .unit = "m"},
    {RTK_FIELD(forecast, box_max, RTK_F32), .role = RTK_BOX_MAX, .unit = "m"},
};

static const rtk_field tactic_fields[] = {
    {RTK_FIELD(tactic_row, id, RTK_U8), .role = RTK_KEY},
    {RTK_FIELD(tactic_row, kind, RTK_U8), .labels = TACTICS},
    {RTK_FIELD(tactic_row, side, RTK_I8)},
};

void channels_declare(rtk_host *host, uint32_t scenery_rows, enum revision revision)
{
    const rtk_channel channels[CHANNELS] = {
        {RTK_CHANNEL("controls", controls, controls_fields, 1), .flags = RTK_INPUT | RTK_HELD},
        {RTK_CHANNEL("command", command_row, command_fields, MOST_COMMANDS), .flags = RTK_INPUT},
        {RTK_CHANNEL("scenery", scenery_row, scenery_fields, scenery_rows), .flags = RTK_HELD},
        {RTK_CHANNEL("race", race_row, race_fields, 1)},
        {RTK_CHANNEL("driver", driver_row, driver_fields, MOST_CARS)},
        {RTK_CHANNEL("recovery", recovery_row, recovery_fields, MOST_CARS)},
        {RTK_CHANNEL("contact", contact_row, contact_fields, MOST_CARS)},
        {RTK_CHANNEL("car", car_row, car_fields, MOST_CARS)},
        {RTK_CHANNEL("spin", spin_row, spin_fields, MOST_CARS)},
        {RTK_CHANNEL("lap", lap_row, lap_fields, MOST_CARS)},
        {RTK_CHANNEL("car_forecast", forecast, forecast_fields, MOST_CARS), .forecasts = "car"},
        {RTK_CHANNEL("tactic", tactic_row, tactic_fields, MOST_CARS)},
    };
    host->declare(host, FRAME_RATE, channels,
                  revision == REVISION_FIRST ? CHANNEL_TACTIC : CHANNELS);
}
