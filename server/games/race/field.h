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
    float progress;    /* meters from the start line, over all laps; negative on the grid */
    int32_t crossings; /* of the start line, less those made backwards */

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

/* The id of the car `steps` places further round the lap, or back. |steps| is below the count. */
static inline int field_neighbor(const field *all, int id, int steps)
{
    return all->around_lap[(all->slot[id] + steps + all->count) % all->count];
}

/* How far a car must drive along the line to get to where another is. */
static inline float car_lead(const car *self, const car *other, const circuit *track)
{
    float lead = other->at.distance - self->at.distance;
    return lead < 0 ? lead + track->length : lead;
}

#endif
