#include "driver.h"

#include <retick/math.h>
#include <retick/random.h>

#include "racing.h"
#include "route.h"
#include "traffic.h"

#define LEAST_BOLDNESS 0.975f
#define FIRST_LEAST_BOLDNESS 0.93f
#define WIDEST_FAVORITE_LANE 1.5f
#define TRAFFIC_HOLD_SECONDS 0.18f

#define MILESTONE_METERS 5.0f
#define STANDING_SPEED 0.7f

enum {
    FRAMES_BEFORE_BACKING = FRAME_RATE,
    FRAMES_OF_BACKING = FRAME_RATE * 3 / 2,
    FRAMES_BEFORE_RECOVERY = FRAME_RATE * 8,
};

void driver_hire(driver *mind, uint64_t seed, int id, const car *self, enum revision revision)
{
    rtk_random random = rtk_random_seed(seed, (uint64_t)id);
    float least = revision == REVISION_FIRST ? FIRST_LEAST_BOLDNESS : LEAST_BOLDNESS;
    mind->boldness = rtk_random_between(&random, least, 1);
    mind->favorite_lane = rtk_random_between(&random, -WIDEST_FAVORITE_LANE, WIDEST_FAVORITE_LANE);
    driver_start_afresh(mind, self);
}

void driver_clear_holds(driver *mind)
{
    mind->pace_hold = mind->traffic_hold = mind->held_brake = 0;
}

void driver_start_afresh(driver *mind, const car *self)
{
    driver_clear_holds(mind);
    mind->milestone = self->progress;
    mind->frames_since_milestone = mind->frames_standing = mind->frames_to_back = 0;
}

bool driver_may_give_up(const driver *mind, int frames)
{
    return mind->frames_since_milestone + (uint32_t)frames >= FRAMES_BEFORE_RECOVERY;
}

/* True once the car has got nowhere for too long, be it stuck, spun or going the wrong way. */
static bool gives_up(driver *mind, const car *self)
{
    if (self->progress >= mind->milestone + MILESTONE_METERS || self->finished) {
        mind->milestone = self->progress;
        mind->frames_since_milestone = 0;
    }
    if (++mind->frames_since_milestone < FRAMES_BEFORE_RECOVERY)
        return false;
    mind->frames_since_milestone = 0;
    return true;
}

static bool backs_out(driver *mind, const car *self)
{
    if (mind->frames_to_back > 0) {
        mind->frames_to_back--;
        return !self->finished;
    }
    mind->frames_standing = self->speed < STANDING_SPEED ? mind->frames_standing + 1 : 0;
    if (mind->frames_standing >= FRAMES_BEFORE_BACKING) {
        mind->frames_standing = 0;
        mind->frames_to_back = FRAMES_OF_BACKING;
    }
    return false;
}

static bool gates_are_open(const outlook *view, const car *self)
{
    return view->racing && self->at.station >= 0 && self->at.station < view->track->count &&
           isfinite(self->progress + self->at.offset + self->speed);
}

static controls limit_pace(driver *mind, const outlook *view, const car *self, decision *made)
{
    pace_sample sample = {
        .age = view->clock - self->measured_at,
        .speed = self->speed,
        .slip = self->slip,
        .on_dirt = self->surface.on_dirt,
        .surface_grip = self->surface.grip,
        .impact_grip = self->damage.grip,
    };
    pace_result result =
        pace_limit(view->pace, made->command, sample, mind->pace_hold, FRAME_SECONDS);
    mind->pace_hold = result.hold;
    made->pace_reason = (uint8_t)result.reason;
    made->pace_target = result.target;
    return result.command;
}

static controls hold_traffic_brake(driver *mind, controls command, float brake)
{
    if (brake > 0) {
        mind->traffic_hold = TRAFFIC_HOLD_SECONDS;
        mind->held_brake = brake;
    } else {
        mind->traffic_hold = rtk_maxf(mind->traffic_hold - FRAME_SECONDS, 0);
    }
    return mind->traffic_hold > 0 ? with_brake(command, mind->held_brake) : command;
}

static void pass(decision *made, enum stage stage, controls command)
{
    made->command = command;
    made->throttle[stage] = command.throttle;
    made->brake[stage] = command.brake;
}

/* Stages 2 and 3 along the center line, well within the tires' grip. */
static void drive_carefully(driver *mind, const outlook *view, const car *self, const traffic *seen,
                            bool backing, decision *made)
{
    const station *road = &view->track->stations[self->at.station];
    float lane = traffic_lane(seen, self, road, mind->favorite_lane);
    float speed = self->finished ? 0 : route_speed(view->track, self) * mind->boldness;
    pass(made, STAGE_ROUTE,
         backing ? route_back_out(self, lane) : route_follow(view->track, self, lane, speed));
    pass(made, STAGE_GRIP, route_ease_for_grip(made->command, self, speed));
}

/* The same at the limit, on the line that its tactic calls for. False if that is to be careful. */
static bool drive_flat_out(driver *mind, const outlook *view, int id, const traffic *seen,
                           decision *made)
{
    const car *self = &view->all->cars[id];
    situation now = {view->track, self, seen, view->seed * MOST_CARS + (uint64_t)id, view->lunges};
    mind->wish = tactics_choose(mind->wish, &now);
    mind->lane = tactics_change_lane(mind->lane, mind->wish, self);
    if (mind->wish.tactic == TACTIC_CAREFUL)
        return false;

    demand asked = racing_demand(&now, mind->wish, mind->lane, mind->boldness);
    pass(made, STAGE_ROUTE, racing_follow(self, asked));
    pass(made, STAGE_GRIP, racing_ease_for_grip(made->command, self, asked));
    return true;
}

/* Stages 2 and 3. Returns the manner in which it drives, and has looked at the traffic. */
static const manner *drive(driver *mind, const outlook *view, int id, traffic *seen, decision *made)
{
    const car *self = &view->all->cars[id];
    bool backing = backs_out(mind, self);
    if (view->revision > REVISION_FIRST && !backing) {
        traffic_observe(seen, view->all, id, &racing_manner);
        if (drive_flat_out(mind, view, id, seen, made))
            return mind->wish.tactic == TACTIC_LUNGE ? &lunging_manner : &racing_manner;
    }
    traffic_observe(seen, view->all, id, &careful_manner);
    drive_carefully(mind, view, self, seen, backing, made);
    return &careful_manner;
}

void driver_decide(driver *mind, const outlook *view, int id, decision *made)
{
    const car *self = &view->all->cars[id];
    *made = (decision){0};
    if (!gates_are_open(view, self)) {
        for (int stage = 0; stage < STAGES; stage++)
            pass(made, stage, (controls){.brake = 1});
        return;
    }
    pass(made, STAGE_GATES, (controls){.throttle = 1});

    traffic seen;
    made->wants_recovery = gives_up(mind, self);
    const manner *way = drive(mind, view, id, &seen, made);
    pass(made, STAGE_PACE, view->pace ? limit_pace(mind, view, self, made) : made->command);

    float brake = made->command.reverse ? 0 : traffic_brake(&seen, self, way);
    pass(made, STAGE_TRAFFIC, brake > 0 ? with_brake(made->command, brake) : made->command);
    pass(made, STAGE_HOLD, hold_traffic_brake(mind, made->command, brake));
}
