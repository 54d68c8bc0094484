#include "recovery.h"

/* So much room that no car can get to the spot within a forecast's horizon. */
#define CLEARANCE_METERS 11.0f
#define CLEARANCE_SECONDS 1.5f
#define EDGE_MARGIN 2.0f

enum {
    SETBACK_STEPS = 10
};

static bool is_clear(const field *all, int id, vec2 spot)
{
    for (int other_id = 0; other_id < all->count; other_id++) {
        const car *other = &all->cars[other_id];
        float clearance = CLEARANCE_METERS + CLEARANCE_SECONDS * other->speed;
        if (other_id != id && !other->finished &&
            vec2_distance_squared(other->body.position, spot) < clearance * clearance)
            return false;
    }
    return true;
}

bool recovery_attempt(field *all, const circuit *track, int id)
{
    car *self = &all->cars[id];
    int behind = circuit_wrap(track, self->at.station - 1);

    for (int step = 0; step < SETBACK_STEPS; step++) {
        int index = circuit_advance(track, behind, -FURTHEST_SETBACK * step / SETBACK_STEPS);
        const station *road = &track->stations[index];
        vec2 spot = station_point(road, station_keep_on_road(road, 0, EDGE_MARGIN));
        if (!is_clear(all, id, spot))
            continue;

        float tire_wear = self->body.tire_wear;
        self->body = chassis_at_rest(spot, road->tangent);
        self->body.tire_wear = tire_wear;
        self->speed = self->slip = 0;
        car_locate(self, track, index);
        return true;
    }
    return false;
}
