#include "animation/vocabulary.h"

enum {
    STATE,
    STATE_AGE,
    TELEPORT,
    SPEED,
    CLIMB,
    CROUCHING,
    LEAN,
    PUSHING,
    BRAKING,
    OLLIE,
    BUMP,
    RUNNING_OUT,
    MIRRORED,
    ON_BOARD,
    LOCAL_PLAYER,
    LIMP,
    STROKE,
    INPUTS
};

static const rtk_graph_input inputs[INPUTS] = {
    [STATE] = {"state", SKATE_STATE_LABELS},
    [STATE_AGE] = {"state_age", NULL},
    [TELEPORT] = {"teleport", "none|request|reply"},
    [SPEED] = {"speed", NULL},
    [CLIMB] = {"climb", NULL},
    [CROUCHING] = {"crouching", NULL},
    [LEAN] = {"lean", NULL},
    [PUSHING] = {"pushing", RTK_BOOLEAN_LABELS},
    [BRAKING] = {"braking", RTK_BOOLEAN_LABELS},
    [OLLIE] = {"ollie", RTK_BOOLEAN_LABELS},
    [BUMP] = {"bump", RTK_BOOLEAN_LABELS},
    [RUNNING_OUT] = {"running_out", RTK_BOOLEAN_LABELS},
    [MIRRORED] = {"mirrored", RTK_BOOLEAN_LABELS},
    [ON_BOARD] = {"on_board", RTK_BOOLEAN_LABELS},
    [LOCAL_PLAYER] = {"local_player", RTK_BOOLEAN_LABELS},
    [LIMP] = {"limp", RTK_BOOLEAN_LABELS},
    [STROKE] = {"stroke", NULL},
};

static const rtk_behavior *const behaviors[] = {
    &skate_reset_animation,
    &skate_reset_to_given_stance,
    &skate_set_bump_coefficients,
    &skate_set_run_out_parameters,
    &skate_plant_foot,
    &skate_follow_ragdoll,
};

const rtk_vocabulary skate_vocabulary = {
    .inputs = inputs,
    .input_count = INPUTS,
    .late_input_count = INPUTS - STROKE,
    .behaviors = behaviors,
    .behavior_count = sizeof behaviors / sizeof behaviors[0],
};

void skate_read_inputs(skate_animator *animator)
{
    const skate_publication *physical = animator->physical;
    bool mirrored = animator->player.now.mirrored;
    float *values = rtk_player_inputs(&animator->player);

    values[STATE] = physical->state;
    values[STATE_AGE] = (float)physical->state_age;
    values[TELEPORT] = physical->teleport;
    values[SPEED] = physical->speed;
    values[CLIMB] = physical->velocity.y;
    values[CROUCHING] = physical->crouch;
    values[LEAN] = mirrored ? 0 - physical->lean : physical->lean; /* toward the heels */
    values[PUSHING] = physical->pushing;
    values[STROKE] = physical->stroke;
    values[BRAKING] = physical->braking;
    values[OLLIE] = physical->ollie;
    values[BUMP] = physical->bump;
    values[RUNNING_OUT] = physical->running_out;

    values[MIRRORED] = mirrored;
    values[ON_BOARD] = (animator->flags & SKATE_ON_BOARD) != 0;
    values[LOCAL_PLAYER] = (animator->flags & SKATE_LOCAL_PLAYER) != 0;
    values[LIMP] = (animator->flags & SKATE_LIMP) != 0;
}
