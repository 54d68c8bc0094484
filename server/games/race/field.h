/* The cars of a race, what was last measured of each, and the order that they lie in. */
#ifndef RACE_FIELD_H
#define RACE_FIELD_H

#include "chassis.h"
#include "circuit.h"
#include "grip.h"

enum {
    MOST_CARS = 20,
    PLAYER = 0,
};

typedef struct car {
    chassis body;
    surface_state surface;
    damage_state damage;

    /* Measurements, taken at the end of a frame. */
    uint32_t measured_at; /* on the race's clock */
    place at;
    float speed;
    float slip;
    int32_t crossings; /* of the start line, less those made backwards */
    double progress;   /* meters from the start line, over all laps; negative on the grid */

    /* Kept by laps.c. */
    uint32_t gates_passed;
    uint32_t laps_done;
    double lap_started; /* seconds; after the finish, the time of the whole race */
    float best_lap;

    bool finished; /* it then touches no other car, so that it blocks nobody */
    bool spinning;
} car;

typedef struct field {
    car cars[MOST_CARS];
    int32_t count;
    float lap_length;
    uint8_t around_lap[MOST_CARS]; /* ids, by distance along the line whatever the lap */
    uint8_t slot[MOST_CARS];       /* each id's index in around_lap */
    uint8_t standings[MOST_CARS];  /* ids, the leader first */
} field;

/* Puts the cars on the grid, with car 0 on pole. */
void field_line_up(field *all, const circuit *track, int count);

/* Brings both orders up to date. */
void field_sort(field *all);

/* Finds the place and progress of a car that has moved, searching from a station. */
void car_locate(car *self, const circuit *track, int from_station);

enum direction {
    BEHIND = -1,
    AHEAD = 1,
};

/* Visits the cars near one along the line, nearest first, leaving out those that have finished:
 *
 *     for (scan ahead = field_scan(all, id, AHEAD); field_next(all, &ahead, 30);)
 */
typedef struct scan {
    int id;
    float gap; /* never negative */
    int first_slot, slot;
    enum direction direction;
    float from;
} scan;

static inline scan field_scan(const field *all, int id, enum direction direction)
{
    return (scan){
        .first_slot = all->slot[id],
        .slot = all->slot[id],
        .direction = direction,
        .from = all->cars[id].at.distance,
    };
}

static inline bool field_next(const field *all, scan *cursor, float furthest)
{
    do {
        cursor->slot += cursor->direction;
        if (cursor->slot < 0 || cursor->slot >= all->count) {
            cursor->slot -= cursor->direction * all->count;
            cursor->from -= cursor->direction * all->lap_length;
        }
        cursor->id = all->around_lap[cursor->slot];
        cursor->gap = fabsf(all->cars[cursor->id].at.distance - cursor->from);
        if (cursor->slot == cursor->first_slot || cursor->gap > furthest)
            return false;
    } while (all->cars[cursor->id].finished);
    return true;
}

#endif
