#include "maneuver.h"

#include "station.h"

enum {
    ATTACK_FRAMES = 20,
    MAX_DETOUR = 48,
    SHOOTER_PREFERENCE = 24,
};

const stick every_stick[STICKS] = {{0, 0},  {-1, 0}, {1, 0},   {0, 1}, {0, -1},
                                   {-1, 1}, {1, 1},  {-1, -1}, {1, -1}};

/* How long a simple dodge holds its stick, and how long it then waits before taking the route. */
static const struct {
    int32_t hold, wait;
} timings[] = {
    {2, 0}, {6, 0}, {12, 0}, {20, 0}, {4, MAX_HORIZON}, {10, MAX_HORIZON}, {18, MAX_HORIZON},
};

enum {
    TIMINGS = sizeof timings / sizeof timings[0]
};

_Static_assert(TIMINGS *STICKS <= MAX_DODGES, "there is room for all");

typedef struct prospect {
    int32_t rank; /* lower is better */
    int32_t lane;
} prospect;

stick maneuver_stick(const maneuver *plan, const route *way, flight from, int32_t ahead)
{
    int32_t end = 0;
    for (int32_t i = 0; i < DODGE_MOVES && plan->moves[i].frames > 0; i++) {
        end += plan->moves[i].frames;
        if (ahead < end)
            return plan->moves[i].stick;
    }

    stick held = route_steer(way, from);
    if (plan->purpose == PURPOSE_ATTACK && ahead < ATTACK_FRAMES)
        held.x = steer_toward(from.at.x, plan->lane);
    return held;
}

maneuver maneuver_rest(maneuver plan)
{
    if (plan.moves[0].frames > 1) {
        plan.moves[0].frames--;
        return plan;
    }

    for (int32_t i = 1; i < DODGE_MOVES; i++)
        plan.moves[i - 1] = plan.moves[i];
    plan.moves[DODGE_MOVES - 1] = (move){0};
    return plan;
}

/* Of a linked pair only the owner counts, so that each target gives one attack. */
static bool is_open_to_attack(const observation *seen, const track *path, int32_t index)
{
    const body *it = &seen->bodies[index];
    return path->modeled && path->end > 0 && station_is_ahead(seen, index) &&
           body_wounded_by(it, seen->bodies, seen->body_count) == it;
}

static void keep_if_among_best(prospect best[MAX_ATTACKS], prospect found)
{
    for (int32_t i = 0; i < MAX_ATTACKS; i++) {
        if (found.rank < best[i].rank) {
            prospect displaced = best[i];
            best[i] = found;
            found = displaced;
        }
    }
}

int32_t propose_attacks(const observation *seen, const prediction *future, uint32_t mission_target,
                        maneuver attacks[MAX_ATTACKS])
{
    prospect best[MAX_ATTACKS];
    for (int32_t i = 0; i < MAX_ATTACKS; i++)
        best[i] = (prospect){.rank = INT32_MAX};

    for (int32_t i = 0; i < seen->body_count; i++) {
        const track *path = &future->tracks[i];
        if (path->id == mission_target || !is_open_to_attack(seen, path, i))
            continue;

        int32_t lane = station_nearest_lane(seen, path);
        int32_t detour = magnitude(lane - seen->ship.flight.at.x);
        int32_t preference = kinds[path->kind].gun ? SHOOTER_PREFERENCE : 0;
        if (detour <= MAX_DETOUR)
            keep_if_among_best(best, (prospect){detour - preference, lane});
    }

    int32_t count = 0;
    for (; count < MAX_ATTACKS && best[count].rank < INT32_MAX; count++)
        attacks[count] = (maneuver){.purpose = PURPOSE_ATTACK, .lane = best[count].lane};
    return count;
}

int32_t propose_dodges(maneuver dodges[MAX_DODGES])
{
    for (int32_t i = 0; i < TIMINGS * STICKS; i++) {
        move hold = {every_stick[i / TIMINGS], timings[i % TIMINGS].hold};
        move wait = {{0, 0}, timings[i % TIMINGS].wait};
        dodges[i] = (maneuver){.purpose = PURPOSE_DODGE, .moves = {hold, wait}};
    }
    return TIMINGS * STICKS;
}
