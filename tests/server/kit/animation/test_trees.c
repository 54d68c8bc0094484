#include "small_set.h"
#include "test.h"

#define SPACE(name, parameter, first, second)                                        \
    {                                                                                \
        name, "space", PARAMETERS(parameter), CHILDREN({first, {0}}, {second, {1}}), \
            SIMPLICES({{0, 1}})                                                      \
    }

#define CLOSE 1e-5

/* Opens a game that plays the first tree, with the parameters already at a and b. */
static void play(small_game *game, const rtk_animation_source *set, float a, float b)
{
    small_game_open(game, set);
    game->player.now.values[PARAMETER_A] = a;
    game->player.now.values[PARAMETER_B] = b;
    rtk_player_set_speed(&game->player, 0);
    small_game_step(game, 1);
}

static double degrees_about_y(const small_game *game)
{
    rtk_quat rotation = game->player.pose[0].rotation;
    return remainder(2 * atan2f(rotation.y, rotation.w), 2 * M_PI) * 180 / M_PI;
}

static float moved(const small_game *game)
{
    return game->player.pose[0].translation.x;
}

TEST(opposite_signs_tell_the_multi_pose_sum_from_the_two_pose_blend)
{
    small_game game;
    rtk_animation_source set = small_set;

    SET_TREES(set,
              {"top", "blend", PARAMETERS("a"), CHILDREN({.tree = "short"}, {.tree = "negated"})});
    play(&game, &set, 0.5f, 0);
    ck_assert_double_eq_tol(degrees_about_y(&game), 45, 1e-3);
    small_game_close(&game);

    SET_TREES(set, SPACE("top", "a", "short", "negated"));
    play(&game, &set, 0.5f, 0);
    ck_assert_double_eq_tol(degrees_about_y(&game), -135, 1e-3);
    small_game_close(&game);
}

TEST(rotations_that_cancel_give_no_rotation)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_TREES(set, SPACE("top", "a", "long", "negated"));
    play(&game, &set, 0.5f, 0);
    ck_assert_float_eq(game.player.pose[0].rotation.y, 0);
    ck_assert_float_eq(game.player.pose[0].rotation.w, 1);
    small_game_close(&game);
}

TEST(a_space_normalizes_once_after_the_whole_sum)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_TREES(set, {"top", "space", PARAMETERS("a", "b"),
                    CHILDREN({"long", {0, 0}}, {"negated", {1, 0}}, {"short", {0, 1}}),
                    SIMPLICES({{0, 1, 2}})});

    /* Long and negated leave an eighth of long, beside short's quarter. */
    play(&game, &set, 0.3125f, 0.25f);
    double y = 0.125 * M_SQRT1_2;
    ck_assert_double_eq_tol(degrees_about_y(&game), 2 * atan2(y, y + 0.25) * 180 / M_PI, 1e-3);
    small_game_close(&game);
}

TEST(children_share_a_phase_over_the_weighted_length)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_TREES(set, SPACE("top", "a", "short", "long"));
    play(&game, &set, 0.5f, 0);
    ck_assert_float_eq(game.player.mixes[0].length, 2);

    small_game_step(&game, 4);
    ck_assert_double_eq(game.player.now.layers[0].phase, 0.25);
    ck_assert_float_eq_tol(moved(&game), (0.25f + 0.75f) / 2, CLOSE);

    rtk_player_set_time(&game.player, 1);
    rtk_player_set_speed(&game.player, 4);
    small_game_step(&game, 1);
    ck_assert_double_eq(game.player.now.layers[0].phase, 0.75);
    ck_assert_float_eq_tol(moved(&game), (0.75f + 2.25f) / 2, CLOSE);
    small_game_close(&game);
}

TEST(moving_the_weights_does_not_move_the_phase)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_TREES(set, SPACE("top", "a", "short", "long"));
    play(&game, &set, 0, 0);
    small_game_step(&game, 3);

    game.player.now.values[PARAMETER_A] = 1;
    small_game_step(&game, 1);
    ck_assert_double_eq(game.player.now.layers[0].phase, 0.5);
    ck_assert_float_eq_tol(moved(&game), 1.5f, CLOSE);
    small_game_close(&game);
}

TEST(a_loop_goes_round_and_another_clip_stays_at_its_end)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_TREES(set,
              {"top", "select", PARAMETERS("a"), CHILDREN({.tree = "short"}, {.tree = "negated"})});

    play(&game, &set, -7, 0);
    small_game_step(&game, 10);
    ck_assert_float_eq_tol(moved(&game), 0.25f, CLOSE);
    small_game_close(&game);

    play(&game, &set, 0.6f, 0);
    small_game_step(&game, 10);
    ck_assert_float_eq(moved(&game), 1);
    ck_assert_float_eq(game.player.now.values[RTK_VALUE_FINISHED], 1);
    small_game_close(&game);
}

TEST(attributes_are_those_of_all_contributing_children_weighted_and_added)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_TREES(set, SPACE("top", "a", "short", "long"));
    float value;

    play(&game, &set, 0.25f, 0);
    small_game_step(&game, 6);
    ck_assert_uint_eq(game.player.attributes.present, 1);
    ck_assert_float_eq_tol(game.player.attributes.values[0], 0.75f * 1 + 0.25f * 1.5f, CLOSE);
    ck_assert(rtk_player_attribute(&game.player, "contact", &value));
    ck_assert_float_eq(value, game.player.attributes.values[0]);
    ck_assert(!rtk_player_attribute(&game.player, "grip", &value));
    ck_assert(!rtk_player_attribute(&game.player, "unheard_of", &value));

    game.player.now.values[PARAMETER_A] = 0;
    small_game_step(&game, 1);
    ck_assert(rtk_player_attribute(&game.player, "grip", &value));
    ck_assert_float_eq(value, 2);
    small_game_close(&game);
}

TEST(nested_trees_multiply_their_weights)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_TREES(set,
              {"top", "blend", PARAMETERS("a"), CHILDREN({.tree = "inner"}, {.tree = "chosen"})},
              SPACE("inner", "b", "short", "long"),
              {"chosen", "select", PARAMETERS("b"), CHILDREN({.tree = "long"}, {.tree = "short"})});

    play(&game, &set, 0.25f, 0.25f);
    float length = 0.75f * (0.75f * 1 + 0.25f * 3) + 0.25f * 3;
    ck_assert_float_eq_tol(game.player.mixes[0].length, length, CLOSE);
    small_game_step(&game, 5);
    ck_assert_float_eq_tol(moved(&game), 5 * FRAME_TIME, CLOSE);
    small_game_close(&game);
}
