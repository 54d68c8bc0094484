#include "publish.h"

#include "channels.h"

#include <retick/sort.h>

static const struct {
    enum channel channel;
    uint8_t what;
} event_rows[] = {
    [EVENT_DAMAGE] = {CHANNEL_INCIDENT, INCIDENT_DAMAGE},
    [EVENT_HEALING] = {CHANNEL_INCIDENT, INCIDENT_HEALING},
    [EVENT_KILLED] = {CHANNEL_KILL, KILL_SHOT_DOWN},
    [EVENT_RAMMED] = {CHANNEL_KILL, KILL_RAMMED},
    [EVENT_LEFT] = {CHANNEL_KILL, KILL_LEFT},
    [EVENT_COLLECTED] = {CHANNEL_PICKUP, PICKUP_COLLECTED},
    [EVENT_MISSED] = {CHANNEL_PICKUP, PICKUP_MISSED},
    [EVENT_BOUGHT] = {CHANNEL_PICKUP, PICKUP_BOUGHT},
};

static box_columns columns_of(box area)
{
    return (box_columns){{area.left, area.top}, {area.right, area.bottom}};
}

void publish_scenery(rtk_host *host, const level *plan)
{
    for (int32_t i = 0; i < plan->wall_count; i++) {
        scenery_row row = {i, columns_of(plan->walls[i])};
        host->publish(host, CHANNEL_SCENERY, &row, 1);
    }
}

static void publish_ship(rtk_host *host, const ship *it, stage now)
{
    ship_row row = {
        .position = {it->flight.at.x, it->flight.at.y},
        .hull = columns_of(ship_hull(it->flight.at)),
        .scroll = it->flight.scroll,
        .stage = now,
        .shields = it->shields,
        .cash = it->cash,
        .wings = arsenal_has(&it->arsenal, WEAPON_WINGS),
        .side = arsenal_has(&it->arsenal, WEAPON_SIDE),
        .rear = arsenal_has(&it->arsenal, WEAPON_REAR),
        .laser = arsenal_has(&it->arsenal, WEAPON_LASER),
    };
    host->publish(host, CHANNEL_SHIP, &row, 1);
}

static void publish_bolts(rtk_host *host, const arsenal *arms)
{
    bolt_row rows[MAX_BOLTS];
    for (int32_t i = 0; i < arms->bolt_count; i++) {
        const bolt *each = &arms->bolts[i];
        rows[i] = (bolt_row){each->weapon, {each->at.x, each->at.y}, columns_of(bolt_hull(each))};
    }
    if (arms->bolt_count > 0)
        host->publish(host, CHANNEL_BOLT, rows, arms->bolt_count);
}

static void publish_bodies(rtk_host *host, const world_state *now)
{
    body_row rows[MAX_BODIES];
    for (int32_t i = 0; i < now->body_count; i++) {
        const body *each = &now->bodies[i];
        point at = body_position(each);
        rows[i] = (body_row){
            .id = each->id,
            .kind = each->kind,
            .position = {at.x, at.y},
            .hull = columns_of(body_hull(each)),
            .health = each->health,
            .owner = each->owner,
            .parent = each->parent,
        };
    }
    if (now->body_count > 0)
        host->publish(host, CHANNEL_BODY, rows, now->body_count);
}

void publish_world(rtk_host *host, const world *it)
{
    publish_ship(host, &it->now.ship, it->now.stage);
    publish_bolts(host, &it->now.ship.arsenal);
    publish_bodies(host, &it->now);

    for (int32_t i = 0; i < it->event_count; i++) {
        const event *each = &it->events[i];
        event_row row = {event_rows[each->type].what, each->id, each->kind, each->amount};
        host->publish(host, event_rows[each->type].channel, &row, 1);
    }
}

/* Row by row, from the top left. */
static uint8_t direction_of(stick held)
{
    return (held.y + 1) * 3 + held.x + 1;
}

void publish_decision(rtk_host *host, const decision *made, const prediction *future)
{
    controls held = made->controls;
    controls_row input = {held.stick.x, held.stick.y, held.fire, held.order};
    host->publish(host, CHANNEL_CONTROLS, &input, 1);

    decision_row row = {
        .digest = prediction_digest(future),
        .goal = made->mission.goal,
        .target = made->mission.target,
        .proposed = direction_of(made->proposed),
        .chosen = direction_of(held.stick),
        .maneuver = made->winner,
        .horizon = made->horizon,
        .verified = made->verified,
        .contact = made->contact,
        .fault = made->fault,
    };
    host->publish(host, CHANNEL_DECISION, &row, 1);
}

static void publish_track(rtk_host *host, const track *it)
{
    forecast_row rows[MAX_HORIZON];
    uint32_t count = 0;
    for (int32_t ahead = it->first; ahead < it->end; ahead++) {
        point at = track_position(it, ahead);
        rows[count++] = (forecast_row){
            it->id, ahead, track_is_exact(it, ahead), {at.x, at.y}, columns_of(it->bounds[ahead]),
        };
    }
    if (count > 0)
        host->publish(host, CHANNEL_FORECAST, rows, count);
}

static int by_id(const void *a, const void *b, void *context)
{
    const prediction *future = context;
    uint32_t first = future->tracks[*(const int32_t *)a].id;
    uint32_t second = future->tracks[*(const int32_t *)b].id;
    return (first > second) - (first < second);
}

void publish_forecasts(rtk_host *host, const prediction *future)
{
    int32_t sorted[MAX_TRACKS];
    int32_t scratch[MAX_TRACKS];
    for (int32_t i = 0; i < future->track_count; i++)
        sorted[i] = i;
    rtk_sort(sorted, scratch, future->track_count, sizeof sorted[0], by_id, (void *)future);

    for (int32_t i = 0; i < future->track_count; i++)
        publish_track(host, &future->tracks[sorted[i]]);
}
