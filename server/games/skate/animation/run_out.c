/* Running out of a failed landing: how fast the skater is carried, and which way. */
#include "animation/vocabulary.h"

/* Any slower, the velocity has no direction worth showing. */
#define SLOWEST_STUMBLE 0.01f

enum {
    SPEED_PARAMETER,
    DIRECTION_PARAMETER,
};

static const rtk_argument_rule rules[] = {
    [SPEED_PARAMETER] = {"speed", .kind = RTK_ARGUMENT_PARAMETER},
    [DIRECTION_PARAMETER] = {"direction", .kind = RTK_ARGUMENT_PARAMETER},
};

/* A mirrored clip that stumbles to its left stumbles to the skater's right. */
static void set_parameters(rtk_player *player, const rtk_argument *arguments)
{
    const skate_animator *animator = player->game;
    rtk_quat facing = skate_unmirrored_root(animator->physical).rotation;
    rtk_vec3 velocity = rtk_horizontal(rtk_unrotate(facing, animator->physical->velocity));
    if (player->now.mirrored)
        velocity.x = -velocity.x;

    float speed = rtk_length(velocity);
    player->now.values[arguments[SPEED_PARAMETER].index] = speed;
    player->now.values[arguments[DIRECTION_PARAMETER].index] =
        speed > SLOWEST_STUMBLE ? rtk_heading_of(velocity) : 0;
}

const rtk_behavior skate_set_run_out_parameters = {
    .name = "set_run_out_parameters",
    RTK_RULES(rules),
    .update = set_parameters,
};
