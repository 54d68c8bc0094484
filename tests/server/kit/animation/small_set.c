#include "small_set.h"

#include <stdio.h>
#include <string.h>

#include "test.h"

#define HALF_ROOT 0.70710678f
/* clang-format off */
#define KEY(y, w, x) {{0, (y), 0, (w)}, {(x), 0, 0}, {1, 1, 1}}
#define FLOATS(...) (const float[]){__VA_ARGS__}
/* clang-format on */

const rtk_animation_source small_set = {
    .skeleton = {RTK_LIST(rtk_skeleton_joint, {"root", -1, 0, {0, 0, 0}})},
    .attributes = RTK_LIST(rtk_attribute, {"contact", 0}, {"grip", 1}),
    .clips = RTK_LIST(
        rtk_clip,
        {"short", 1, true, FLOATS(0, 1), RTK_LIST(rtk_joint_pose, KEY(0, 1, 0), KEY(0, 1, 1)),
         RTK_LIST(rtk_curve, {0, FLOATS(0), FLOATS(1), 1}, {1, FLOATS(0), FLOATS(2), 1})},
        {"long", 3, true, FLOATS(0, 3),
         RTK_LIST(rtk_joint_pose, KEY(HALF_ROOT, HALF_ROOT, 0), KEY(HALF_ROOT, HALF_ROOT, 3)),
         RTK_LIST(rtk_curve, {0, FLOATS(0, 3), FLOATS(0, 3), 2})},
        {"negated", 1, false, FLOATS(0, 1),
         RTK_LIST(rtk_joint_pose, KEY(-HALF_ROOT, -HALF_ROOT, 0), KEY(-HALF_ROOT, -HALF_ROOT, 1)),
         NULL, 0}),
    PARAMETERS("a", "b"),
    .trees = RTK_LIST(rtk_tree_source, {"top", "clip", CHILDREN({.tree = "short"})}),
    .start = "only",
    .states = RTK_LIST(rtk_state_source, {"only", ACTIONS(PLAY("top"))}),
};

static void note(rtk_player *player, char letter)
{
    small_game *game = player->game;
    size_t length = strlen(game->notes);
    snprintf(game->notes + length, sizeof game->notes - length, "%c%g ", letter,
             player->now.values[PARAMETER_A]);
}

static void note_begin(rtk_player *player, const rtk_argument *arguments)
{
    (void)arguments;
    note(player, 'b');
}

static void note_update(rtk_player *player, const rtk_argument *arguments)
{
    (void)arguments;
    note(player, 'u');
}

static void note_end(rtk_player *player, const rtk_argument *arguments)
{
    (void)arguments;
    note(player, 'e');
}

static const rtk_behavior noting = {"note", .begin = note_begin, .update = note_update,
                                    .end = note_end};
static const rtk_behavior *const behaviors[] = {&noting};

const rtk_vocabulary small_vocabulary = {
    .inputs = RTK_LIST(rtk_graph_input, {"gear", "low|high"}, {"speed", NULL}, {"slip", NULL}),
    .behaviors = behaviors,
    .behavior_count = COUNT(behaviors),
    .late_input_count = 1,
};

void small_game_open(small_game *game, const rtk_animation_source *set)
{
    *game = (small_game){0};
    rtk_refusal refusal;
    const rtk_animation *linked =
        rtk_animation_link(set, &small_vocabulary, &game->arena, &refusal);
    ck_assert_msg(linked, "%s", refusal.reason);
    rtk_player_start(&game->player, linked, FRAME_TIME, game);
    rtk_player_step(&game->player);
}

void small_game_step(small_game *game, int frames)
{
    for (int i = 0; i < frames; i++)
        rtk_player_step(&game->player);
}

void small_game_close(small_game *game)
{
    rtk_arena_free(&game->arena);
}
