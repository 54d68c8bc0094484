/* A car that touches nothing strays from a straight line by no more than its tires allow. Cars that
 * may touch form a pack, within which they can trade their differences of velocity. A pack that may
 * reach a barrier can be thrown any way, but gains no speed. */
#include "forecast.h"

#include <retick/math.h>

#include "recovery.h"

/* The pilot has seen the frame before its own, so one more step lies ahead. */
enum {
    STEPS = FORECAST_AHEAD + 1
};
#define HORIZON (STEPS * FRAME_SECONDS)

/* How far 1 m/s² moves a car in that time. */
#define DRIFT_PER_ACCELERATION (STEPS * (STEPS + 1) * FRAME_SECONDS * FRAME_SECONDS / 2)
#define ROUNDING 0.05f

/* Cars further apart than this along the line cannot meet within the horizon, even head on. */
#define FURTHEST_MEETING 55.0f

typedef struct pack {
    vec2 least, most; /* the bounds of its cars' velocities */
    float top_speed;
    float top_swing; /* the speed of a car's ends about its center */
    float jostle;    /* how much further than alone its cars may stray */
    bool near_barrier;
} pack;

typedef struct path {
    vec2 start, travel;
    float drift;     /* how far the tires can take it from the end of the straight line */
    float clearance; /* how far it can stray from that line without meeting a barrier */
    int pack;

    /* The promise: it stays within `radius` of a point that moves steadily by `sweep`. */
    vec2 sweep;
    float radius;
} path;

typedef struct forecaster {
    const race *game;
    path paths[MOST_CARS];
    pack packs[MOST_CARS];
} forecaster;

static float barrier_clearance(const circuit *track, place at)
{
    const float *barrier = track->stations[at.station].barrier;
    return rtk_minf(barrier[LEFT] - at.offset, barrier[RIGHT] + at.offset);
}

/* Looks at both ends, and allows for a barrier that comes in and goes out again between them. */
static float path_clearance(const circuit *track, const car *self, const path *line)
{
    int near = circuit_advance(track, self->at.station, vec2_dot(line->travel, self->at.tangent));
    place end = circuit_locate(track, vec2_move(line->start, line->travel, 1), near);

    float unseen = STEEPEST_BARRIER * self->speed * HORIZON / 2;
    float clearance = rtk_minf(barrier_clearance(track, self->at), barrier_clearance(track, end));
    return clearance - unseen - line->drift - HALF_LENGTH;
}

/* How far from its start a car of a pack can get. A barrier may push it out by its radius. */
static float reach(const pack *group, const path *line)
{
    return (group->top_speed + group->top_swing) * HORIZON + line->drift + group->jostle +
           BODY_RADIUS;
}

static void promise(path *line, const pack *group)
{
    line->sweep = group->near_barrier ? (vec2){0, 0} : line->travel;
    line->radius = group->near_barrier ? reach(group, line) : line->drift + group->jostle;
}

static void start_alone(forecaster *work, int id)
{
    const car *self = &work->game->state.all.cars[id];
    path *line = &work->paths[id];
    line->start = self->body.position;
    line->travel = vec2_scale(self->body.velocity, HORIZON);
    line->drift = chassis_most_acceleration(self->speed) * DRIFT_PER_ACCELERATION + ROUNDING;
    line->clearance = path_clearance(&work->game->track, self, line);
    line->pack = id;

    work->packs[id] = (pack){
        .least = self->body.velocity,
        .most = self->body.velocity,
        .top_speed = self->speed,
        .top_swing = fabsf(self->body.yaw_rate) * HALF_SPINE,
        .near_barrier = line->clearance < 0,
    };
    promise(line, &work->packs[id]);
}

static bool may_touch(const path *a, const path *b)
{
    vec2 apart = vec2_sub(a->start, b->start), sweep = vec2_sub(a->sweep, b->sweep);
    float limit = 2 * HALF_LENGTH + a->radius + b->radius + vec2_length(sweep) / 2;
    vec2 half_way = vec2_move(apart, sweep, 0.5f);
    return vec2_dot(half_way, half_way) < limit * limit;
}

static void merge(forecaster *work, int kept, int ended)
{
    pack *a = &work->packs[kept];
    const pack *b = &work->packs[ended];
    a->least = (vec2){rtk_minf(a->least.x, b->least.x), rtk_minf(a->least.y, b->least.y)};
    a->most = (vec2){rtk_maxf(a->most.x, b->most.x), rtk_maxf(a->most.y, b->most.y)};
    a->top_speed = rtk_maxf(a->top_speed, b->top_speed);
    a->top_swing = rtk_maxf(a->top_swing, b->top_swing);
    a->jostle = (vec2_length(vec2_sub(a->most, a->least)) + a->top_swing) * HORIZON +
                MOST_SEPARATION * STEPS;
    a->near_barrier |= b->near_barrier;

    for (int id = 0; id < work->game->car_count; id++) {
        path *line = &work->paths[id];
        if (line->pack == ended)
            line->pack = kept;
        if (line->pack == kept && line->clearance < a->jostle)
            a->near_barrier = true;
    }
    for (int id = 0; id < work->game->car_count; id++) {
        if (work->paths[id].pack == kept)
            promise(&work->paths[id], a);
    }
}

/* True if it merged any packs. */
static bool join_cars_ahead(forecaster *work, int id)
{
    const field *all = &work->game->state.all;
    const path *own = &work->paths[id];
    if (all->cars[id].finished)
        return false;

    bool merged = false;
    for (scan ahead = field_scan(all, id, AHEAD); field_next(all, &ahead, FURTHEST_MEETING);) {
        const path *other = &work->paths[ahead.id];
        if (own->pack != other->pack && may_touch(own, other)) {
            merge(work, own->pack, other->pack);
            merged = true;
        }
    }
    return merged;
}

static forecast bound(const forecaster *work, int id)
{
    const race *game = work->game;
    const path *line = &work->paths[id];
    vec2 center = vec2_move(line->start, line->sweep, 1);
    float radius = line->radius;

    if (driver_may_give_up(&game->state.drivers[id], STEPS)) {
        const float *barrier = game->track.stations[game->state.all.cars[id].at.station].barrier;
        radius += vec2_length(line->sweep) + FURTHEST_SETBACK + barrier[LEFT] + barrier[RIGHT];
    }
    return (forecast){
        .position = vec2_move(line->start, line->travel, 1),
        .box_min = {center.x - radius, center.y - radius},
        .box_max = {center.x + radius, center.y + radius},
    };
}

static void forecast_moving(const race *game, forecast *rows)
{
    forecaster work;
    work.game = game;
    for (int id = 0; id < game->car_count; id++)
        start_alone(&work, id);

    /* A pack that has grown may reach cars that it could not before. */
    for (bool merged = true; merged;) {
        merged = false;
        for (int id = 0; id < game->car_count; id++)
            merged |= join_cars_ahead(&work, id);
    }
    for (int id = 0; id < game->car_count; id++)
        rows[id] = bound(&work, id);
}

void forecast_cars(const race *game, forecast rows[MOST_CARS])
{
    bool standing = game->state.paused || game->state.clock + STEPS <= COUNTDOWN_FRAMES;
    if (!standing)
        forecast_moving(game, rows);

    for (int id = 0; id < game->car_count; id++) {
        vec2 here = game->state.all.cars[id].body.position;
        if (standing)
            rows[id] =
                (forecast){.exact = true, .position = here, .box_min = here, .box_max = here};
        rows[id].id = (uint16_t)id;
        rows[id].ahead = FORECAST_AHEAD;
    }
}
