#include "settings.h"

#include <retick/math.h>

#include <string.h>

#include "tracks.h"

enum {
    MOST_LAPS = 10000
};

#define SPEED .min = 1, .max = 100

const rtk_setting race_settings[SETTING_COUNT] = {
    {"circuit", RTK_FILE, .help = "a center line as CSV, raced on in place of the built-in track"},
    {"track", RTK_TEXT, "dirt", .help = "the built-in circuit", .labels = TRACK_NAMES},
    {"cars", RTK_I32, "8", .help = "how many cars, car 0 included", .min = 1, .max = MOST_CARS},
    {"laps", RTK_I32, "3", .help = "how many laps to the finish", .min = 1, .max = MOST_LAPS},
    {"surface_pace", RTK_BOOL, "on", .help = "drivers slow down for dirt and for damage"},
    {"damage_pace", RTK_BOOL, "on", .help = "if off, they slow down for dirt alone"},
    {"dirt_fastest", RTK_F64, "19", .help = "the target on dirt, in m/s, when going straight",
     SPEED},
    {"dirt_slowest", RTK_F64, "13", .help = "and with the most steering and slip", SPEED},
    {"damaged_fastest", RTK_F64, "28", .help = "a damaged car's highest target in a bend", SPEED},
    {"damaged_slowest", RTK_F64, "18.5", .help = "and its lowest", SPEED},
    {"damaged_grip", RTK_F64, "0.95", .help = "the impact_grip at which a car counts as damaged",
     .min = 0.86, .max = 1},
    {"corner_steer", RTK_F64, "0.35", .help = "the steering at which it counts as in a bend",
     .min = 0, .max = 0.99},
    {"overspeed_margin", RTK_F64, "1.8", .help = "m/s over the target, past which a driver brakes",
     .min = 0, .max = 100},
    {"pace_hold", RTK_F64, "0.12", .help = "seconds for which that brake is held", .min = 0,
     .max = 2},
    {"launch_speed", RTK_F64, "6.5", .help = "m/s below which the throttle is never capped",
     .min = 0, .max = 100},
    {"capped_throttle", RTK_F64, "0.45", .help = "the most throttle while there is a target",
     .min = 0, .max = 1},
    {"lunges", RTK_F64, "0.25",
     .help = "the share of chances to brake late for a pass that drivers take", .min = 0, .max = 1},
    {"revision", RTK_I32, "2", .help = "1 has the drivers and the damage of the first release",
     .min = REVISION_FIRST, .max = REVISION_NEWEST, .flags = RTK_PINNED},
};

static bool read_circuit(circuit *track, rtk_host *host, rtk_refusal *refusal)
{
    size_t size;
    const void *csv = host->file(host, "circuit", &size);
    if (csv)
        return circuit_read(track, csv, size, refusal);

    const char *built_in = track_named(host->text(host, "track"));
    if (!built_in)
        return rtk_refuse(refusal, "track must be one of %s", TRACK_NAMES);
    return circuit_read(track, built_in, strlen(built_in), refusal);
}

static float real(rtk_host *host, const char *setting)
{
    return (float)host->number(host, setting);
}

/* A lowest target above the highest comes down to it, so that either can be varied alone. */
static pace_rules read_pace(rtk_host *host)
{
    return (pace_rules){
        .dirt_fastest = real(host, "dirt_fastest"),
        .dirt_slowest = rtk_minf(real(host, "dirt_slowest"), real(host, "dirt_fastest")),
        .damaged_fastest = real(host, "damaged_fastest"),
        .damaged_slowest = rtk_minf(real(host, "damaged_slowest"), real(host, "damaged_fastest")),
        .damaged_grip = host->number(host, "damage_pace") != 0 ? real(host, "damaged_grip") : 0,
        .corner_steer = real(host, "corner_steer"),
        .overspeed_margin = real(host, "overspeed_margin"),
        .hold_seconds = real(host, "pace_hold"),
        .launch_speed = real(host, "launch_speed"),
        .capped_throttle = real(host, "capped_throttle"),
    };
}

bool settings_read(race *game, rtk_host *host, rtk_refusal *refusal)
{
    game->seed = host->seed;
    game->car_count = rtk_to_int(host->number(host, "cars"));
    game->laps = (uint32_t)rtk_to_int(host->number(host, "laps"));
    game->surface_pace = host->number(host, "surface_pace") != 0;
    game->pace = read_pace(host);
    game->lunges = real(host, "lunges");
    game->revision = rtk_to_int(host->number(host, "revision"));
    return read_circuit(&game->track, host, refusal);
}
