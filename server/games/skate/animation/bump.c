/* Turns the acceleration of an impact into a point of the bump space. */
#include "animation/vocabulary.h"

/* A sideways blow upsets a skater more than one along the board. */
#define SCALE_X 3.0f
#define MIN_BUMP 4.0f
#define MAX_BUMP 24.0f
#define MIN_BLEND 0.25f

#define SHORTEST_ACCELERATION 1e-6f

enum {
    X_PARAMETER,
    Y_PARAMETER,
    X_SCALE,
    LEAST_BUMP,
    MOST_BUMP,
    LEAST_BLEND,
};

static const rtk_argument_rule rules[] = {
    [X_PARAMETER] = {"x", .kind = RTK_ARGUMENT_PARAMETER},
    [Y_PARAMETER] = {"y", .kind = RTK_ARGUMENT_PARAMETER},
    [X_SCALE] = {"scale_x", RTK_NUMBER_RULE(SCALE_X, 0, RTK_LARGEST_NUMBER)},
    [LEAST_BUMP] = {"min_bump", RTK_NUMBER_RULE(MIN_BUMP, 0, RTK_LARGEST_NUMBER)},
    [MOST_BUMP] = {"max_bump", RTK_NUMBER_RULE(MAX_BUMP, 0, RTK_LARGEST_NUMBER)},
    [LEAST_BLEND] = {"min_blend", RTK_NUMBER_RULE(MIN_BLEND, 0, 1)},
};

static const char *object(const rtk_argument *arguments)
{
    if (arguments[LEAST_BUMP].number < arguments[MOST_BUMP].number)
        return NULL;
    return "min_bump must be below max_bump";
}

static float weight_of(float length, const rtk_argument *arguments)
{
    float least = arguments[LEAST_BUMP].number;
    float share = rtk_clampf((length - least) / (arguments[MOST_BUMP].number - least), 0, 1);
    return rtk_lerpf(arguments[LEAST_BLEND].number, 1, share);
}

/* The other stance is the body turned half round, so both coefficients change sign. */
static skate_bump react(rtk_vec3 acceleration, bool mirrored, const rtk_argument *arguments)
{
    skate_bump bump = {.acceleration = acceleration, .mirrored = mirrored};
    acceleration.x *= arguments[X_SCALE].number;
    float length = rtk_length(acceleration);
    if (length <= SHORTEST_ACCELERATION)
        return bump;

    float weight = weight_of(length, arguments) * (mirrored ? -1.0f : 1.0f);
    bump.x = acceleration.x / length * weight;
    bump.y = acceleration.z / length * weight;
    return bump;
}

static void set_coefficients(rtk_player *player, const rtk_argument *arguments)
{
    skate_animator *animator = player->game;
    animator->bump = react(animator->physical->acceleration, player->now.mirrored, arguments);
    animator->flags |= SKATE_BUMPED;
    player->now.values[arguments[X_PARAMETER].index] = animator->bump.x;
    player->now.values[arguments[Y_PARAMETER].index] = animator->bump.y;
}

static void clear_coefficients(rtk_player *player, const rtk_argument *arguments)
{
    player->now.values[arguments[X_PARAMETER].index] = 0;
    player->now.values[arguments[Y_PARAMETER].index] = 0;
}

const rtk_behavior skate_set_bump_coefficients = {
    .name = "set_bump_coefficients",
    RTK_RULES(rules),
    .objection = object,
    .begin = set_coefficients,
    .end = clear_coefficients,
};
