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

/* No two cars that are further apart along the line can meet within the horizon. */
#define FURTHEST_MEETING 100.0f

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

/* Looks at the start, the middle and the end. Drift grows with the square of the time. */
static float path_clearance(const circuit *track, const car *self, const path *line)
{
    float half_way = vec2_dot(line->travel, self->at.tangent) / 2;
    float clearance = barrier_clearance(track, self->at);
    int near = self->at.station;

    for (int half = 1; half <= 2; half++) {
        float share = half / 2.0f;
        vec2 point = vec2_move(line->start, line->travel, share);
        place at = circuit_locate(track, point, circuit_advance(track, near, half_way));
        clearance = rtk_minf(clearance, barrier_clearance(track, at) - line->drift * share * share);
        near = at.station;
    }
    float unseen = STEEPEST_BARRIER * self->speed * HORIZON / 4;
    return clearance - unseen - HALF_LENGTH;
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
}

/* How far from its start a car of a pack can get. A barrier may push it out by its radius. */
static float reach(const pack *group, const path *line)
{
    return (group->top_speed + group->top_swing) * HORIZON + line->drift + group->jostle +
           BODY_RADIUS;
}

static bool may_touch(const forecaster *work, int a, int b)
{
    vec2 apart = vec2_sub(work->paths[a].start, work->paths[b].start), travel = {0, 0};
    float limit = 2 * HALF_LENGTH;
    for (int i = 0; i < 2; i++) {
        const path *line = &work->paths[i ? b : a];
        const pack *group = &work->packs[line->pack];
        limit += group->near_barrier ? reach(group, line) : line->drift + group->jostle;
        if (!group->near_barrier)
            travel = vec2_move(travel, line->travel, i ? -1 : 1);
    }

    float when = rtk_clampf(-vec2_dot(apart, travel) / vec2_dot(travel, travel), 0, 1);
    vec2 nearest = vec2_move(apart, travel, when);
    return vec2_dot(nearest, nearest) < limit * limit;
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
}

/* True if it merged any packs. */
static bool join_cars_ahead(forecaster *work, int id)
{
    const field *all = &work->game->state.all;
    bool merged = false;
    for (int steps = 1; steps < all->count && !all->cars[id].finished; steps++) {
        int other = field_neighbor(all, id, steps);
        if (car_lead(&all->cars[id], &all->cars[other], &work->game->track) > FURTHEST_MEETING)
            break;
        int own_pack = work->paths[id].pack, other_pack = work->paths[other].pack;
        if (own_pack != other_pack && !all->cars[other].finished && may_touch(work, id, other)) {
            merge(work, own_pack, other_pack);
            merged = true;
        }
    }
    return merged;
}

static forecast bound(const forecaster *work, int id)
{
    const race *game = work->game;
    const path *line = &work->paths[id];
    const pack *group = &work->packs[line->pack];
    vec2 end = vec2_move(line->start, line->travel, 1);

    bool may_recover = driver_may_give_up(&game->state.drivers[id], STEPS);
    bool any_way = group->near_barrier || may_recover;
    vec2 center = any_way ? line->start : end;
    float radius = any_way ? reach(group, line) : line->drift + group->jostle;
    if (may_recover) {
        const float *barrier = game->track.stations[game->state.all.cars[id].at.station].barrier;
        radius += FURTHEST_SETBACK + barrier[LEFT] + barrier[RIGHT];
    }
    return (forecast){
        .position = end,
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
        rows[id].id = (uint8_t)id;
        rows[id].ahead = FORECAST_AHEAD;
    }
}
