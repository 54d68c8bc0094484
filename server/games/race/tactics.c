#include "tactics.h"

#include <retick/math.h>
#include <retick/random.h>

#include "line.h"

#define ASTRAY_COSINE 0.7f
#define CAREFUL_SPEED 4.0f

#define ATTACK_GAP 8.0f
#define ATTACK_SECONDS 0.3f
#define ATTACK_CLOSING_SECONDS 1.0f
#define LEAST_CLOSING_SPEED (-0.5f)
#define DEFEND_GAP 8.0f
#define DEFEND_SECONDS 0.25f
#define DEFEND_SHARE 0.5f /* of the bends at which it could */
#define SPARE_SPEED 3.0f  /* below a line's plan, so that there is grip left to get there */
#define PASSING_ROOM 2.3f
#define BEND_SIGHT_SECONDS 4.0f
#define LUNGE_LEAST_DROP 5.0f /* of speed, to the bend's */
#define LUNGE_SLOWEST_BEND 27.0f
#define LUNGE_SECONDS 0.8f /* the furthest past the braking point */

#define LANES_PER_SECOND 1.0f
#define LANE_CHANGE_GRIP 11.0f /* a car that already uses this much stays in its lane */
#define LANE_CHANGE_FADE 4.0f

enum {
    ALONGSIDE_FRAMES = FRAME_RATE / 3,
    ATTACK_FRAMES = FRAME_RATE,
    DEFEND_FRAMES = 3 * FRAME_RATE,
};

static const station *road_at(const situation *now)
{
    return &now->track->stations[now->self->at.station];
}

static const waypoint *next_apex(const situation *now)
{
    return &now->track->stations[road_at(now)->apex].lines[LINE_RACING];
}

static int8_t inside_of_next_bend(const situation *now)
{
    return next_apex(now)->curvature > 0 ? 1 : -1;
}

/* The same all the way to one bend, so that the driver does not waver. */
static rtk_random mood(const situation *now)
{
    uint64_t lap = (uint32_t)now->self->crossings + (road_at(now)->apex < now->self->at.station);
    return rtk_random_seed(now->whim, lap << 32 | (uint32_t)road_at(now)->apex);
}

static bool calls_for_care(const situation *now)
{
    const car *self = now->self;
    if (self->finished || self->speed < CAREFUL_SPEED ||
        vec2_dot(self->body.forward, self->at.tangent) < ASTRAY_COSINE)
        return true;

    for (int i = 0; i < now->seen->count; i++) {
        const neighbor *other = &now->seen->near[i];
        if (other->speed < OBSTACLE_SPEED && other->gap > -2 * HALF_LENGTH)
            return true;
    }
    return false;
}

/* The one that is nearest across the road, or NULL. */
static const neighbor *car_alongside(const situation *now)
{
    const neighbor *found = NULL;
    float offset = now->self->at.offset;
    for (int i = 0; i < now->seen->count; i++) {
        const neighbor *other = &now->seen->near[i];
        if (traffic_is_alongside(other, now->self) &&
            (!found || fabsf(other->offset - offset) < fabsf(found->offset - offset)))
            found = other;
    }
    return found;
}

static bool can_move_to(const situation *now, int side)
{
    return line_waypoint(road_at(now), side).speed > now->self->speed + SPARE_SPEED;
}

/* The side that it is on or the inside of the next bend, if that is open; else the other, or 0. */
static int8_t side_to_attack(const situation *now, const neighbor *ahead, int8_t kept)
{
    float speed = now->self->speed, closing = speed - ahead->speed;
    if (closing < LEAST_CLOSING_SPEED ||
        ahead->gap > ATTACK_GAP + ATTACK_SECONDS * speed + ATTACK_CLOSING_SECONDS * closing)
        return 0;

    int8_t side = kept ? kept : inside_of_next_bend(now);
    for (int tries = 0; tries < SIDES; tries++, side = (int8_t)-side) {
        float room = (line_waypoint(road_at(now), side).offset - ahead->offset) * side;
        if (room > PASSING_ROOM && (side == kept || can_move_to(now, side)))
            return side;
    }
    return 0;
}

static bool nears_a_bend(const situation *now)
{
    int stations = circuit_wrap(now->track, road_at(now)->apex - now->self->at.station);
    return stations * now->track->spacing < now->self->speed * BEND_SIGHT_SECONDS &&
           next_apex(now)->speed < now->self->speed;
}

/* Against a car close behind that has not yet taken the inside. */
static bool should_defend(const situation *now, const neighbor *behind)
{
    int8_t inside = inside_of_next_bend(now);
    if (-behind->gap > DEFEND_GAP + DEFEND_SECONDS * now->self->speed || !nears_a_bend(now) ||
        (behind->offset - now->self->at.offset) * inside > PASSING_ROOM ||
        !can_move_to(now, inside))
        return false;

    rtk_random random = mood(now);
    return rtk_random_unit(&random) >= 1 - DEFEND_SHARE;
}

/* Makes a lunge of an attack down the inside, if the driver is in the mood. One that has had a
 * knock has learned its lesson, and none tries it into a slow bend, which it would miss altogether.
 */
static intention dare(intention attack, const situation *now)
{
    float drop = now->self->speed - next_apex(now)->speed;
    if (attack.side != inside_of_next_bend(now) || !nears_a_bend(now) || drop < LUNGE_LEAST_DROP ||
        next_apex(now)->speed < LUNGE_SLOWEST_BEND || now->self->damage.grip < 1)
        return attack;

    rtk_random random = mood(now);
    if (rtk_random_unit(&random) >= now->lunges)
        return attack;
    float late = rtk_random_between(&random, 0, LUNGE_SECONDS) * now->self->speed;
    return (intention){TACTIC_LUNGE, attack.side, 0,
                       (uint8_t)rtk_to_int(rtk_minf(late, UINT8_MAX))};
}

intention tactics_choose(intention before, const situation *now)
{
    if (calls_for_care(now))
        return (intention){.tactic = TACTIC_CAREFUL};
    if (before.tactic == TACTIC_LUNGE && nears_a_bend(now))
        return before;

    const neighbor *beside = car_alongside(now);
    if (beside) {
        int8_t side = now->self->at.offset > beside->offset ? 1 : -1;
        intention both = {TACTIC_ALONGSIDE, side, ALONGSIDE_FRAMES, 0};
        return beside->gap > 0 ? dare(both, now) : both;
    }
    if (before.frames > 0) {
        before.frames--;
        return before.tactic == TACTIC_ATTACK ? dare(before, now) : before;
    }

    const neighbor *ahead = traffic_nearest(now->seen, AHEAD);
    const neighbor *behind = traffic_nearest(now->seen, BEHIND);
    int8_t side = ahead ? side_to_attack(now, ahead, before.side) : 0;
    if (side)
        return (intention){TACTIC_ATTACK, side, ATTACK_FRAMES, 0};
    if (behind && should_defend(now, behind))
        return (intention){TACTIC_DEFEND, inside_of_next_bend(now), DEFEND_FRAMES, 0};
    return (intention){.tactic = TACTIC_LINE};
}

float tactics_change_lane(float lane, intention wish, const car *self)
{
    float used = vec2_length((vec2){self->body.pitching, self->speed * self->body.yaw_rate});
    float spare = rtk_clampf((LANE_CHANGE_GRIP - used) / LANE_CHANGE_FADE, 0, 1);
    float most = LANES_PER_SECOND * FRAME_SECONDS * (wish.tactic == TACTIC_ALONGSIDE ? 1 : spare);
    return rtk_clampf(wish.side, lane - most, lane + most);
}
