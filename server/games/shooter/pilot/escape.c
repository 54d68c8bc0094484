#include "escape.h"

enum {
    LATTICE = 2 * DODGE_MOVES + 1
};

typedef struct search {
    evaluator *judge;
    int32_t move_frames;
    maneuver best;
    int32_t best_moves;

    /* Moves in another order lead to the same place, which needs no second visit. */
    bool visited[DODGE_MOVES][LATTICE][LATTICE];
} search;

typedef struct branch {
    stick stick;
    int64_t cost;
} branch;

/* Lists the safe moves to new places that can follow the first `made` of a plan, cheapest first. */
static int32_t find_branches(search *state, maneuver plan, int32_t made, point place,
                             branch found[STICKS])
{
    int32_t frames = lesser((made + 1) * state->move_frames, state->judge->horizon);
    int32_t count = 0;

    for (int32_t i = 0; i < STICKS; i++) {
        stick held = every_stick[i];
        bool *visited = &state->visited[made][place.x + held.x][place.y + held.y];
        if (*visited)
            continue;

        plan.moves[made] = (move){held, state->move_frames};
        verdict result = evaluate_start(state->judge, &plan, frames);
        if (result.contact != NO_CONTACT)
            continue;

        *visited = true;
        int32_t rank = count++;
        for (; rank > 0 && found[rank - 1].cost > result.cost; rank--)
            found[rank] = found[rank - 1];
        found[rank] = (branch){held, result.cost};
    }
    return count;
}

/* Depth first. True once a plan lasts to the end of the horizon. */
static bool extend(search *state, maneuver plan, int32_t made, point place)
{
    if (made > state->best_moves) {
        state->best = plan;
        state->best_moves = made;
    }
    if (made * state->move_frames >= state->judge->horizon)
        return true;

    branch branches[STICKS];
    int32_t count = find_branches(state, plan, made, place, branches);
    for (int32_t i = 0; i < count; i++) {
        stick held = branches[i].stick;
        plan.moves[made] = (move){held, state->move_frames};
        if (extend(state, plan, made + 1, (point){place.x + held.x, place.y + held.y}))
            return true;
    }
    return false;
}

maneuver propose_escape(evaluator *judge)
{
    search state = {
        .judge = judge,
        .move_frames = (judge->horizon + DODGE_MOVES - 1) / DODGE_MOVES,
        .best = {.purpose = PURPOSE_DODGE},
    };
    extend(&state, state.best, 0, (point){DODGE_MOVES, DODGE_MOVES});
    return state.best;
}
