#include "pilot.h"

#include "escape.h"

enum {
    QUIET_HORIZON = 12,
    OPEN_HORIZON = 32,
    NARROW_WIDTH = 32, /* of a leg in which there is no room to dodge */
    LEAST_SWING_HORIZON = 16,
    REACTION_FRAMES = 8,
    ROOT_MARGIN = 48, /* above a chain's root, where it may still curl */
    DODGE_TURNS = 3,
};

typedef struct candidate {
    maneuver plan;
    verdict verdict;
} candidate;

void pilot_init(pilot *it, predictor method)
{
    it->method = method;
    prediction_init(&it->future);
}

static bool is_under(const body *root, point at)
{
    return within(at.y - body_position(root).y, -ROOT_MARGIN, SCREEN_HEIGHT);
}

/* How many frames of each maneuver are checked. */
static int32_t pilot_horizon(const observation *seen, const route *way)
{
    point at = seen->ship.flight.at;
    bool any_hazard = false;

    for (int32_t i = 0; i < seen->body_count; i++) {
        const body *each = &seen->bodies[i];
        any_hazard |= kinds[each->kind].harm > 0 || mission_refuses(each->kind);
        if (each->motion == MOTION_SWING && is_under(each, at))
            return greater(SWING_PHASES - 1 - each->phase + REACTION_FRAMES, LEAST_SWING_HORIZON);

        /* A clocked chain sweeps wide: the side of it to be on must be chosen early. */
        if ((each->motion == MOTION_SWAY || each->motion == MOTION_LASH) && is_under(each, at))
            return MAX_HORIZON;
    }
    if (!any_hazard)
        return QUIET_HORIZON;

    const leg *here = route_leg(way, at);
    bool narrow = way->onward && here && here->right - here->left < NARROW_WIDTH;
    return narrow ? MAX_HORIZON : OPEN_HORIZON;
}

static void consider(evaluator *judge, candidate *best, maneuver plan)
{
    verdict result = evaluate(judge, &plan, best->verdict.cost);
    if (result.cost < best->verdict.cost)
        *best = (candidate){plan, result};
}

/* With a safe maneuver in hand there is no hurry to better it, so the dodges then take turns. */
static void consider_dodges(pilot *it, candidate *best)
{
    maneuver dodges[MAX_DODGES];
    int32_t count = propose_dodges(dodges);
    bool urgent = best->verdict.contact != NO_CONTACT;
    it->memory.dodge_turn = (it->memory.dodge_turn + 1) % DODGE_TURNS;

    for (int32_t i = 0; i < count; i++) {
        if (urgent || i % DODGE_TURNS == it->memory.dodge_turn)
            consider(&it->judge, best, dodges[i]);
    }
}

/* An attack takes the route's place if it is as safe, and its fire is worth the detour. */
static candidate route_or_attack(pilot *it, const observation *seen, uint32_t target)
{
    maneuver attacks[MAX_ATTACKS];
    int32_t count = propose_attacks(seen, &it->future, target, attacks);

    candidate best = {.plan = {.purpose = PURPOSE_ROUTE}};
    best.verdict = evaluate(&it->judge, &best.plan, INT64_MAX);
    if (count == 0)
        return best;

    int64_t best_balance = best.verdict.cost;
    if (best.verdict.contact == NO_CONTACT)
        best_balance -= evaluator_spoils(&it->judge);

    for (int32_t i = 0; i < count; i++) {
        verdict result = evaluate(&it->judge, &attacks[i], INT64_MAX);
        if (result.contact != NO_CONTACT)
            continue;

        int64_t balance = result.cost - evaluator_spoils(&it->judge);
        if (balance < best_balance) {
            best = (candidate){attacks[i], result};
            best_balance = balance;
        }
    }
    return best;
}

static candidate choose(pilot *it, const observation *seen, uint32_t target)
{
    candidate best = route_or_attack(it, seen, target);
    if (!best.verdict.close)
        return best;

    if (it->memory.last_winner.purpose == PURPOSE_DODGE)
        consider(&it->judge, &best, maneuver_rest(it->memory.last_winner));
    consider_dodges(it, &best);
    if (best.verdict.contact != NO_CONTACT)
        consider(&it->judge, &best, propose_escape(&it->judge));
    return best;
}

static fault first_fault(const prediction *future, const mission *task)
{
    if (!future->complete)
        return FAULT_PREDICT;
    return task->pathless ? FAULT_MISSION : FAULT_NONE;
}

decision pilot_decide(pilot *it, const observation *seen)
{
    predict(&it->future, seen, it->method);
    navigator_survey(&it->guide, seen, &it->future);
    mission task = mission_choose(&it->memory.mission, &it->guide, seen, &it->future);

    const route *way = &it->guide.onward;
    if (task.goal != GOAL_PROGRESS)
        way = navigator_route_to(&it->guide, task.at);

    int32_t horizon = pilot_horizon(seen, way);
    evaluator_prepare(&it->judge, seen, &it->future, way, horizon);
    candidate winner = choose(it, seen, task.target);
    it->memory.last_winner = winner.plan;

    fault trouble = first_fault(&it->future, &task);
    return (decision){
        .controls = {.stick = winner.verdict.first, .fire = true, .order = mission_order(seen)},
        .mission = task,
        .proposed = route_steer(way, seen->ship.flight),
        .winner = winner.plan.purpose,
        .horizon = horizon,
        .contact = winner.verdict.contact,
        .verified = winner.verdict.contact == NO_CONTACT && trouble == FAULT_NONE,
        .fault = trouble,
    };
}

static bool move_is_sound(move it)
{
    return within(it.stick.x, -1, 1) && within(it.stick.y, -1, 1) &&
           within(it.frames, 0, MAX_HORIZON);
}

bool pilot_memory_is_sound(const pilot_memory *memory)
{
    const mission_memory *task = &memory->mission;
    for (int32_t i = 0; i < DODGE_MOVES; i++) {
        if (!move_is_sound(memory->last_winner.moves[i]))
            return false;
    }
    return within(task->shun_frames, 0, SHUN_FRAMES) &&
           within(task->back_out_frames, 0, BACK_OUT_FRAMES) &&
           within(task->stalled_frames, 0, PATIENCE) &&
           within(memory->dodge_turn, 0, DODGE_TURNS - 1);
}
