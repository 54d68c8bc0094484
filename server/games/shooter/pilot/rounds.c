#include "rounds.h"

enum {
    HALF_CIRCLE = COMPASS_POINTS / 2,
    POINT_BLANK = 16, /* the first revision takes a ship this near a gun to be in any direction */
};

static const box no_box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};

static box muzzles_in(box source_spread, const body *source)
{
    return box_plus(source_spread, box_at(body_muzzle(source)));
}

static box velocities_between(int32_t first_point, int32_t last_point, int32_t speed)
{
    box found = no_box;
    for (int32_t each = first_point; each <= last_point; each++)
        found = box_union(found, box_at(stride(each * COMPASS_POINT, speed * STEP_PIXEL)));
    return found;
}

static box aimed_velocities(const observation *seen, box muzzles, box reach, int32_t speed)
{
    box any_way = box_around((point){0}, point_fine((point){speed, speed}));
    int32_t near = seen->revision == REVISION_FIRST ? POINT_BLANK : 1;
    box offsets = {reach.left - muzzles.right, reach.top - muzzles.bottom,
                   reach.right - muzzles.left, reach.bottom - muzzles.top};
    int32_t middle = compass_point(box_center(offsets));
    if (spread_is_point(offsets))
        return velocities_between(middle - AIM_SPREAD, middle + AIM_SPREAD, speed);
    if (box_overlaps(offsets, box_around((point){0}, (point){near, near})))
        return any_way;

    const point corners[] = {{offsets.left, offsets.top},
                             {offsets.right, offsets.top},
                             {offsets.left, offsets.bottom},
                             {offsets.right, offsets.bottom}};
    int32_t least = 0;
    int32_t most = 0;
    for (int i = 0; i < 4; i++) {
        int32_t turn = compass_point(corners[i]) - middle + COMPASS_POINTS + HALF_CIRCLE;
        turn = turn % COMPASS_POINTS - HALF_CIRCLE;
        if (turn == -HALF_CIRCLE)
            return any_way;
        least = lesser(least, turn);
        most = greater(most, turn);
    }
    return velocities_between(middle + least - AIM_SPREAD, middle + most + AIM_SPREAD, speed);
}

static box spread_between(const launch *fired, int32_t least_age, int32_t most_age)
{
    box speeds = fired->velocities;
    point low = {speeds.left * (speeds.left < 0 ? most_age : least_age),
                 speeds.top * (speeds.top < 0 ? most_age : least_age)};
    point high = {speeds.right * (speeds.right > 0 ? most_age : least_age),
                  speeds.bottom * (speeds.bottom > 0 ? most_age : least_age)};
    low = point_pixels(low);
    high = point_pixels(high);
    return box_plus(fired->muzzles, (box){low.x, low.y, high.x, high.y});
}

box rounds_bounds(const launch *fired, int32_t ahead)
{
    point half = kinds[KIND_SHOT].half;
    box swept = spread_between(fired, greater(ahead - 1 - fired->last, 0), ahead - fired->first);
    return box_grown(swept, (point){half.x + RESERVE, half.y + RESERVE});
}

launch rounds_aimed_along(const prediction *future, const observation *seen, const track *shot,
                          const flight *path, int32_t frames)
{
    const track *source = &future->tracks[shot->source];
    launch fired = {shot->first, shot->last_birth, no_box, no_box};

    for (int32_t birth = fired.first; birth <= fired.last && birth < lesser(frames, source->end);
         birth++) {
        box at = track_narrowed(future, source, source->spread[birth], birth, path[birth].scroll);
        box muzzles = muzzles_in(at, &seen->bodies[shot->source]);
        box aims = aimed_velocities(seen, muzzles, box_at(path[birth].at), shot->round->speed);
        fired.muzzles = box_union(fired.muzzles, box_plus(muzzles, future->camera_step[birth]));
        fired.velocities = box_union(fired.velocities, aims);
    }
    return fired;
}

static bool spread_has_left(const prediction *future, box spread, box velocities, int32_t ahead)
{
    return (spread.right < -EXIT_MARGIN && velocities.right <= 0) ||
           (spread.left > SCREEN_WIDTH + EXIT_MARGIN && velocities.left >= 0) ||
           (spread.bottom < future->least_scroll[ahead] - EXIT_MARGIN && velocities.bottom < 0) ||
           (spread.top > future->most_scroll[ahead] + SCREEN_HEIGHT + EXIT_MARGIN &&
            velocities.top >= 0);
}

static launch launch_at(const prediction *future, const track *shot, const observation *seen,
                        arc leaving, int32_t birth)
{
    box gun_spread = future->tracks[shot->source].spread[birth];
    box muzzles = muzzles_in(gun_spread, &seen->bodies[shot->source]);
    box velocities = shot->round->aimed
                         ? aimed_velocities(seen, muzzles, future->reach[birth], shot->round->speed)
                         : box_at(stride(leaving.phase, leaving.step));
    return (launch){birth, birth, box_plus(muzzles, future->camera_step[birth]), velocities};
}

/* A shot that flies out of this is removed, so no box need go further. */
static box shot_range(const prediction *future, box muzzles, int32_t ahead)
{
    box screens = {0, future->least_scroll[ahead], SCREEN_WIDTH,
                   future->most_scroll[ahead] + SCREEN_HEIGHT};
    return box_union(box_grown(screens, (point){EXIT_MARGIN, EXIT_MARGIN}), muzzles);
}

/* Each frame of birth has its own muzzle, aim and age, and the spread holds only those outcomes. */
static box spread_of_each(const launch *births, int32_t count, box range, int32_t ahead)
{
    box all = no_box;
    for (int32_t i = 0; i < count; i++) {
        int32_t age = ahead - births[i].first;
        all = box_union(all, spread_between(&births[i], age, age));
    }
    box kept = box_intersection(all, range);
    return kept.left <= kept.right && kept.top <= kept.bottom ? kept : all;
}

static void trace_shot(const prediction *future, track *shot, const observation *seen, arc leaving)
{
    launch any = {shot->first, shot->last_birth, no_box, no_box};
    launch births[MAX_HORIZON];
    int32_t count = 0;

    for (int32_t ahead = shot->first; ahead < MAX_HORIZON; ahead++) {
        if (ahead <= any.last && ahead < future->tracks[shot->source].end) {
            births[count] = launch_at(future, shot, seen, leaving, ahead);
            any.muzzles = box_union(any.muzzles, births[count].muzzles);
            any.velocities = box_union(any.velocities, births[count++].velocities);
        }

        box spread =
            seen->revision == REVISION_FIRST
                ? spread_between(&any, greater(ahead - any.last, 0), ahead - any.first)
                : spread_of_each(births, count, shot_range(future, any.muzzles, ahead), ahead);
        shot->spread[ahead] = spread;
        if (ahead >= any.last && spread_has_left(future, spread, any.velocities, ahead)) {
            shot->end = ahead;
            return;
        }
    }
}

/* A minion's path from its muzzle is the same whenever it is born. */
static void trace_minion(const prediction *future, track *it, const observation *seen, body minion)
{
    const track *source = &future->tracks[it->source];
    bool follows_camera = seen->tapes[minion.script.tape].follows_camera;

    box offsets[MAX_HORIZON];
    for (int32_t age = 0; age < MAX_HORIZON - it->first; age++) {
        point camera = {0, follows_camera ? age * CAMERA_RETREAT : 0};
        offsets[age] = box_around(body_position(&minion), camera);
        script_advance(&minion.script, &minion.arc, seen->tapes, minion.mirrored);
    }

    for (int32_t ahead = it->first; ahead < MAX_HORIZON; ahead++) {
        int32_t last = lesser(lesser(it->last_birth, ahead), source->end - 1);
        it->spread[ahead] = no_box;
        for (int32_t birth = it->first; birth <= last; birth++) {
            box muzzles = muzzles_in(source->spread[birth], &seen->bodies[it->source]);
            box outcome = box_plus(muzzles, offsets[ahead - birth]);
            it->spread[ahead] = box_union(it->spread[ahead], outcome);
        }
    }
}

/* The frames ahead between which a gun goes off, and how many rounds it has fired until then. */
typedef struct volley {
    int32_t first, last;
    int32_t rounds_before;
} volley;

static void trace_round(prediction *future, const observation *seen, int32_t source, volley due,
                        int32_t index)
{
    if (future->track_count == MAX_TRACKS) {
        future->complete = false;
        return;
    }

    const body *firing = &seen->bodies[source];
    track *it = &future->tracks[future->track_count++];
    it->round = &kinds[firing->kind].gun->rounds[index];
    it->id = body_round_id(firing, due.rounds_before + index);
    it->kind = it->round->kind;
    it->first = due.first;
    it->last_birth = due.last;
    it->end = MAX_HORIZON;
    it->modeled = future->tracks[source].modeled;
    it->follows_camera = false;
    it->turns = false;
    it->solid = UINT64_MAX;
    it->source = source;

    body fired = body_round(firing, it->round, it->id, (point){0});
    if (fired.motion == MOTION_SCRIPT)
        trace_minion(future, it, seen, fired);
    else
        trace_shot(future, it, seen, fired.arc);
}

void rounds_trace(prediction *future, const observation *seen, int32_t source)
{
    const gun *mounted = kinds[seen->bodies[source].kind].gun;
    if (!mounted)
        return;

    accumulator timer = mounted->timer;
    int32_t charge = seen->bodies[source].charge;
    int32_t wait = frames_to_carry(timer, charge);
    volley due = {wait - 1, wait - 1, 0};

    while (due.first < future->tracks[source].end) {
        for (int32_t i = 0; i < mounted->round_count; i++)
            trace_round(future, seen, source, due, i);
        due.rounds_before += mounted->round_count;

        charge = (charge + wait * timer.rate) % CARRY;
        wait = frames_to_carry(timer, charge);
        due.first += timer.reloads ? frames_to_carry(timer, timer.reloads - 1) : wait;
        due.last += timer.reloads ? frames_to_carry(timer, 0) : wait;
    }
}
