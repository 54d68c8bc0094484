/* Keeps a foot on the deck. Blending the angles of two bent legs does not blend where they end:
 * half way into a crouch, the feet would be centimeters deep in the board. */
#include "animation/reach.h"
#include "animation/skeleton.h"
#include "animation/vocabulary.h"

/* The ankle stays this far inside the deck's outline. */
#define MARGIN 0.03f
/* A knee that is quite straight is taken to point over the toes. */
#define KNEE_BIAS 0.01f

enum {
    ANKLE,
    CONTACT,
    HEIGHT,
};

static const rtk_argument_rule rules[] = {
    [ANKLE] = {"ankle", .kind = RTK_ARGUMENT_LIMB_END},
    [CONTACT] = {"contact", .kind = RTK_ARGUMENT_ATTRIBUTE, .optional = true},
    [HEIGHT] = {"height", RTK_NUMBER_RULE(SKATE_ANKLE_HEIGHT, 0, 1)},
};

static rtk_transform place_on_deck(const rtk_joint_pose *ankle, float height)
{
    float half_width = SKATE_DECK_WIDTH / 2 - MARGIN;
    float half_length = SKATE_DECK_LENGTH / 2 - MARGIN;
    rtk_vec3 position = {rtk_clampf(ankle->translation.x, -half_width, half_width), height,
                         rtk_clampf(ankle->translation.z, -half_length, half_length)};

    /* Only its turn about Y is kept, which lays the sole flat. */
    rtk_quat turn = {0, ankle->rotation.y, 0, ankle->rotation.w};
    return (rtk_transform){position, rtk_quat_normalize(turn)};
}

/* From a level deck at the root, to where an ollie has it. */
static rtk_transform pitch_of(const skate_publication *physical)
{
    rtk_vec3 up = rtk_unrotate(physical->root.rotation, rtk_quat_up(physical->board.rotation));
    return (rtk_transform){rtk_to_local(physical->root, physical->board.position),
                           rtk_quat_between(RTK_AXIS_Y, up)};
}

static void plant(rtk_player *player, const rtk_argument *arguments)
{
    const skate_animator *animator = player->game;
    uint32_t attribute = arguments[CONTACT].index;
    float contact = attribute == RTK_ABSENT ? 1 : player->attributes.values[attribute];
    if (!(animator->flags & SKATE_ON_BOARD) || contact <= 0)
        return;

    rtk_limb leg = rtk_limb_ending_at(&player->animation->source->skeleton, player->pose,
                                      arguments[ANKLE].index);
    const rtk_joint_pose *ankle = &leg.placed[2];
    rtk_transform target = place_on_deck(ankle, arguments[HEIGHT].number);
    if (animator->physical->pitched)
        target = rtk_compose(pitch_of(animator->physical), target);
    if (contact < 1) {
        target.position = rtk_lerp(ankle->translation, target.position, contact);
        target.rotation = rtk_quat_blend(ankle->rotation, target.rotation, contact);
    }

    rtk_vec3 straight = rtk_lerp(leg.placed[0].translation, ankle->translation, 0.5f);
    rtk_vec3 bend = rtk_add_scaled(rtk_sub(leg.placed[1].translation, straight),
                                   rtk_quat_forward(ankle->rotation), KNEE_BIAS);
    rtk_limb_reach(&leg, target, bend, player->pose);
}

const rtk_behavior skate_plant_foot = {.name = "plant_foot", RTK_RULES(rules), .adjust = plant};
