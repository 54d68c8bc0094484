/* The first two steps of a teleport. Each refreshes the inputs for the behaviors after it. */
#include "animation/vocabulary.h"

static void reset_animation(rtk_player *player, const rtk_argument *arguments)
{
    (void)arguments;
    skate_animator *animator = player->game;
    animator->flags &= ~(uint32_t)SKATE_TRANSIENT_FLAGS;
    rtk_player_reset(player);
    skate_read_inputs(animator);
}

const rtk_behavior skate_reset_animation = {.name = "reset_animation", .begin = reset_animation};

/* With no stance saved, the one that the skater already has is the given one. */
static void reset_to_given_stance(rtk_player *player, const rtk_argument *arguments)
{
    (void)arguments;
    skate_animator *animator = player->game;
    if (animator->flags & SKATE_STANCE_SAVED)
        player->now.mirrored = animator->saved_stance == SKATE_GOOFY;
    else
        player->now.mirrored = animator->physical->mirrored;

    animator->flags &= ~(uint32_t)SKATE_STANCE_SAVED;
    skate_read_inputs(animator);
}

const rtk_behavior skate_reset_to_given_stance = {
    .name = "reset_to_given_stance",
    .begin = reset_to_given_stance,
};
