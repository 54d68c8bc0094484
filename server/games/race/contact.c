#include "contact.h"

#include <retick/math.h>

#define RESTITUTION 0.2f
#define BARRIER_FRICTION 0.3f

static vec2 velocity_at(const chassis *body, vec2 arm)
{
    return vec2_move(body->velocity, vec2_left(arm), body->yaw_rate);
}

/* The change of speed at a point that a unit impulse there makes, along the impulse. */
static float give(vec2 arm, vec2 direction)
{
    float lever = vec2_cross(arm, direction);
    return 1 + lever * lever / YAW_INERTIA;
}

static void note(impact *hardest, float closing_speed, int other)
{
    if (closing_speed > hardest->closing_speed)
        *hardest = (impact){closing_speed, other};
}

/* `normal` points from the barrier to the road. Returns the closing speed. */
static float bounce_off_barrier(chassis *body, vec2 arm, vec2 normal)
{
    float closing_speed = -vec2_dot(velocity_at(body, arm), normal);
    if (closing_speed <= 0)
        return 0;
    float impulse = (1 + RESTITUTION) * closing_speed / give(arm, normal);
    chassis_push(body, arm, vec2_scale(normal, impulse));

    vec2 along = vec2_left(normal);
    float to_stop = -vec2_dot(velocity_at(body, arm), along) / give(arm, along);
    float friction = BARRIER_FRICTION * impulse;
    chassis_push(body, arm, vec2_scale(along, rtk_clampf(to_stop, -friction, friction)));
    return closing_speed;
}

static void meet_barrier(car *self, const circuit *track, int side, impact *hardest)
{
    float barrier = track->stations[self->at.station].barrier[side];
    float clearance = barrier - self->at.offset * side_sign(side);
    if (clearance > HALF_LENGTH)
        return;

    float next = track->stations[circuit_wrap(track, self->at.station + 1)].barrier[side];
    vec2 inward = vec2_scale(vec2_left(self->at.tangent), -side_sign(side));
    vec2 normal = vec2_unit(vec2_move(inward, self->at.tangent, (next - barrier) / track->spacing));

    float deepest = 0;
    for (int end = -1; end <= 1; end += 2) {
        vec2 arm = vec2_scale(self->body.forward, end * HALF_SPINE);
        float depth = BODY_RADIUS - clearance - vec2_dot(arm, normal);
        if (depth > 0)
            note(hardest, bounce_off_barrier(&self->body, arm, normal), BARRIER);
        deepest = rtk_maxf(deepest, depth);
    }
    self->body.position = vec2_move(self->body.position, inward, deepest);
}

static vec2 nearest_on_spine(const chassis *body, vec2 point)
{
    float along = vec2_dot(vec2_sub(point, body->position), body->forward);
    return vec2_move(body->position, body->forward, rtk_clampf(along, -HALF_SPINE, HALF_SPINE));
}

/* The points where two spines come nearest. Unless they cross, one of the two is an end. */
static void nearest_points(const chassis *bodies[2], vec2 points[2])
{
    float nearest = INFINITY;
    for (int i = 0; i < 4; i++) {
        int own = i / 2, other = 1 - own;
        vec2 end = vec2_move(bodies[own]->position, bodies[own]->forward,
                             i % 2 ? HALF_SPINE : -HALF_SPINE);
        vec2 facing = nearest_on_spine(bodies[other], end);
        float distance = vec2_distance_squared(end, facing);
        if (distance < nearest) {
            nearest = distance;
            points[own] = end;
            points[other] = facing;
        }
    }
}

/* Returns the closing speed. `separation` gains the move that would take a out of b. */
static float meet_car(chassis *a, chassis *b, vec2 *separation)
{
    vec2 points[2] = {a->position, b->position};
    nearest_points((const chassis *[]){a, b}, points);
    vec2 apart = vec2_sub(points[0], points[1]);
    float depth = 2 * BODY_RADIUS - vec2_length(apart);
    if (depth <= 0)
        return 0;

    vec2 normal = vec2_unit(apart);
    *separation = vec2_scale(normal, depth);
    vec2 arm_a = vec2_sub(points[0], a->position), arm_b = vec2_sub(points[1], b->position);
    float closing_speed = vec2_dot(vec2_sub(velocity_at(b, arm_b), velocity_at(a, arm_a)), normal);
    if (closing_speed <= 0)
        return 0;

    float impulse = (1 + RESTITUTION) * closing_speed / (give(arm_a, normal) + give(arm_b, normal));
    chassis_push(a, arm_a, vec2_scale(normal, impulse));
    chassis_push(b, arm_b, vec2_scale(normal, -impulse));
    return closing_speed;
}

static void meet_cars_ahead(field *all, int id, impact *hardest, vec2 *moves)
{
    car *self = &all->cars[id];
    if (self->finished)
        return;

    for (scan ahead = field_scan(all, id, AHEAD); field_next(all, &ahead, SAME_STRETCH);) {
        car *other = &all->cars[ahead.id];
        float squared = vec2_distance_squared(self->body.position, other->body.position);
        if (squared > 4 * HALF_LENGTH * HALF_LENGTH)
            continue;

        vec2 separation = {0, 0};
        float closing_speed = meet_car(&self->body, &other->body, &separation);
        note(&hardest[id], closing_speed, ahead.id);
        note(&hardest[ahead.id], closing_speed, id);
        moves[id] = vec2_move(moves[id], separation, 0.5f);
        moves[ahead.id] = vec2_move(moves[ahead.id], separation, -0.5f);
    }
}

void contacts_resolve(field *all, const circuit *track, impact hardest[MOST_CARS])
{
    vec2 moves[MOST_CARS] = {0};
    for (int id = 0; id < all->count; id++)
        hardest[id] = (impact){0};
    for (int id = 0; id < all->count; id++)
        meet_cars_ahead(all, id, hardest, moves);

    for (int id = 0; id < all->count; id++) {
        car *self = &all->cars[id];
        float length = vec2_length(moves[id]);
        if (length > 0) {
            float share = rtk_minf(MOST_SEPARATION / length, 1);
            self->body.position = vec2_move(self->body.position, moves[id], share);
        }
        for (int side = 0; side < SIDES; side++)
            meet_barrier(self, track, side, &hardest[id]);
    }
}
