#include "maneuver.h"

#include "station.h"

#include <stddef.h>

enum {
    ATTACK_FRAMES = 20,
    MAX_DETOUR = 48,
    SHOOTER_PREFERENCE = 24,
    STICKS = 9,
};

static const int32_t simple_lengths[] = {2, 6, 12, 20};
static const int32_t sidestep_lengths[] = {4, 10, 18};
static const int32_t double_lengths[] = {4, 11};

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

_Static_assert(COUNT(double_lengths) * STICKS * STICKS <= MAX_DODGES, "there is room for all");

typedef struct prospect {
    int32_t rank; /* lower is better */
    int32_t lane;
} prospect;

stick maneuver_stick(const maneuver *plan, const route *way, flight from, int32_t ahead)
{
    if (plan->purpose == PURPOSE_DODGE) {
        if (ahead < plan->moves[0].frames)
            return plan->moves[0].stick;
        if (ahead < plan->moves[0].frames + plan->moves[1].frames)
            return plan->moves[1].stick;
    }

    stick held = route_steer(way, from);
    if (plan->purpose == PURPOSE_ATTACK && ahead < ATTACK_FRAMES)
        held.x = steer_toward(from.at.x, plan->lane);
    return held;
}

maneuver maneuver_rest(maneuver plan)
{
    move *current = &plan.moves[plan.moves[0].frames > 0 ? 0 : 1];
    current->frames = greater(current->frames - 1, 0);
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

static stick nth_stick(int32_t index)
{
    static const stick sticks[STICKS] = {{0, 0},  {-1, 0}, {1, 0},   {0, 1}, {0, -1},
                                         {-1, 1}, {1, 1},  {-1, -1}, {1, -1}};
    return sticks[index];
}

static maneuver dodge(move first, move second)
{
    return (maneuver){.purpose = PURPOSE_DODGE, .moves = {first, second}};
}

int32_t propose_dodges(repertoire which, maneuver dodges[MAX_DODGES])
{
    const move wait = {{0, 0}, MAX_HORIZON};
    int32_t count = 0;

    for (int32_t first = 0; first < STICKS; first++) {
        stick held = nth_stick(first);
        if (which == REPERTOIRE_SIMPLE) {
            for (int32_t i = 0; i < COUNT(simple_lengths); i++)
                dodges[count++] = dodge((move){held, simple_lengths[i]}, (move){0});
            for (int32_t i = 0; i < COUNT(sidestep_lengths); i++)
                dodges[count++] = dodge((move){held, sidestep_lengths[i]}, wait);
            continue;
        }
        for (int32_t i = 0; i < COUNT(double_lengths) * STICKS; i++) {
            move second = {nth_stick(i % STICKS), MAX_HORIZON};
            dodges[count++] = dodge((move){held, double_lengths[i / STICKS]}, second);
        }
    }
    return count;
}
