#include "traffic.h"

#include <retick/math.h>

/* All distances are between the centers of cars. */
#define ALONGSIDE 6.5f
#define PASSING_ROOM 3.0f
#define IN_THE_WAY 2.3f
#define EDGE_MARGIN 1.3f
#define EDGE_MARGIN_PER_SPEED 0.02f
#define STANDING_GAP 5.5f

#define LEAST_SIGHT 25.0f
#define SIGHT_PER_SPEED_SQUARED 0.07f
#define DRIFT_SECONDS 0.5f

#define PULL_OUT_GAP 16.0f
#define PULL_OUT_SECONDS 4.0f

#define OVERLAP 5.0f
#define OVERLAP_SECONDS 0.5f
#define NOSE_TO_TAIL 1.5f /* cars nearer than this across the road are one behind the other */
#define MIRROR_SIGHT 30.0f

enum {
    MOST_BEHIND = 2
};

const manner careful_manner = {ALONGSIDE, 0.25f, 7.5f, 0.3f};
const manner racing_manner = {MIRROR_SIGHT, 0.1f, 11, 0.5f};

/* No car brakes like that: a lunge gambles on the car ahead being gone in time. */
const manner lunging_manner = {MIRROR_SIGHT, 0, 50, 0.5f};

static neighbor measure(const car *other, float gap)
{
    return (neighbor){
        .gap = gap,
        .offset = other->at.offset,
        .speed = vec2_dot(other->at.tangent, other->body.velocity),
        .drift = vec2_cross(other->at.tangent, other->body.velocity),
        .cornering = other->speed * other->body.yaw_rate,
    };
}

static inline void look(traffic *seen, const field *all, scan cursor, float furthest, int most)
{
    while (seen->count < most && field_next(all, &cursor, furthest))
        seen->near[seen->count++] = measure(&all->cars[cursor.id], cursor.gap * cursor.direction);
}

void traffic_observe(traffic *seen, const field *all, int id, const manner *way)
{
    const car *self = &all->cars[id];
    seen->count = 0;
    if (self->finished)
        return;

    float sight = LEAST_SIGHT + SIGHT_PER_SPEED_SQUARED * self->speed * self->speed;
    look(seen, all, field_scan(all, id, BEHIND), way->rear_sight, MOST_BEHIND);
    look(seen, all, field_scan(all, id, AHEAD), sight, MOST_NEIGHBORS);
}

const neighbor *traffic_nearest(const traffic *seen, enum direction direction)
{
    for (int i = 0; i < seen->count; i++) {
        if (seen->near[i].gap * direction > 0)
            return &seen->near[i];
    }
    return NULL;
}

bool traffic_is_alongside(const neighbor *other, const car *self)
{
    float soon = other->gap + (other->speed - self->speed) * OVERLAP_SECONDS;
    return rtk_minf(other->gap, soon) < OVERLAP && rtk_maxf(other->gap, soon) > -OVERLAP &&
           fabsf(other->offset - self->at.offset) > NOSE_TO_TAIL;
}

static float edge_margin(const car *self)
{
    return EDGE_MARGIN + EDGE_MARGIN_PER_SPEED * self->speed;
}

static bool is_worth_passing(const neighbor *other, const car *self)
{
    float closing_speed = self->speed - other->speed;
    return other->gap > 0 && other->gap < PULL_OUT_GAP + closing_speed * PULL_OUT_SECONDS;
}

/* On the side that the car is already on, if there is room. */
static float lane_past(const neighbor *other, const car *self, const station *road, float lane)
{
    if (fabsf(lane - other->offset) >= PASSING_ROOM)
        return lane;

    const float *limits = other->speed < OBSTACLE_SPEED ? road->barrier : road->width;
    int side = self->at.offset > other->offset ? LEFT : RIGHT;
    for (int tries = 0; tries < SIDES; tries++) {
        float beside = other->offset + side_sign(side) * PASSING_ROOM;
        if (beside * side_sign(side) <= limits[side] - edge_margin(self))
            return beside;
        side = side == LEFT ? RIGHT : LEFT;
    }
    return lane;
}

static float lane_clear_of(const neighbor *other, const car *self, const station *road, float lane)
{
    float sign = self->at.offset > other->offset ? 1 : -1;
    float beside = other->offset + sign * PASSING_ROOM;
    if (other->speed >= OBSTACLE_SPEED)
        beside = station_keep_on_road(road, beside, BODY_RADIUS);
    return (beside - lane) * sign > 0 ? beside : lane;
}

float traffic_lane(const traffic *seen, const car *self, const station *road, float favorite)
{
    /* The nearer a car, the later its say; but one that stands in the road has the last word. */
    float lane = station_keep_on_road(road, favorite, edge_margin(self));
    const neighbor *obstacle = NULL;
    for (int i = seen->count - 1; i >= 0; i--) {
        const neighbor *other = &seen->near[i];
        if (other->gap > 0 && other->speed < OBSTACLE_SPEED)
            obstacle = other;
        if (fabsf(other->gap) < ALONGSIDE)
            lane = lane_clear_of(other, self, road, lane);
        else if (is_worth_passing(other, self))
            lane = lane_past(other, self, road, lane);
    }
    return obstacle ? lane_past(obstacle, self, road, lane) : lane;
}

/* Now, or soon at the rate at which the two are drifting together. At a crawl, a car may go on if
 * its nose points past the other. */
static bool is_in_the_way(const neighbor *other, const neighbor *own, const car *self)
{
    float now = other->offset - own->offset;
    if (self->speed < OBSTACLE_SPEED) {
        float slope = vec2_cross(self->at.tangent, self->body.forward);
        return fabsf(now - slope * other->gap) < IN_THE_WAY;
    }
    float soon = now + (other->drift - own->drift) * DRIFT_SECONDS;
    return rtk_minf(now, soon) < IN_THE_WAY && rtk_maxf(now, soon) > -IN_THE_WAY;
}

float traffic_brake(const traffic *seen, const car *self, const manner *way)
{
    neighbor own = measure(self, 0);
    float excess = 0;
    for (int i = 0; i < seen->count; i++) {
        const neighbor *other = &seen->near[i];
        if (other->gap <= 0 || !is_in_the_way(other, &own, self))
            continue;

        /* The speed from which this car stops in time, should the other one brake to a halt. */
        float room = other->gap - STANDING_GAP - own.speed * way->gap_seconds;
        float leading = rtk_maxf(other->speed, 0);
        float safe = sqrtf(rtk_maxf(leading * leading + 2 * way->braking * room, 0));
        excess = rtk_maxf(excess, own.speed - safe);
    }
    return rtk_minf(excess * way->brake_gain, 1);
}
