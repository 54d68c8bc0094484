#include "small_set.h"
#include "test.h"

#define SET_A(value) DO("set", {"parameter", .text = "a"}, {"offset", .number = (value)})
#define NOTE               \
    {                      \
        .behavior = "note" \
    }

static void step_with(small_game *game, int input, float value)
{
    rtk_player_inputs(&game->player)[input] = value;
    small_game_step(game, 1);
}

TEST(behaviors_run_in_order_and_each_sees_what_the_last_one_set)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_STATES(set,
               {"only", ACTIONS(NOTE, SET_A(1), NOTE, PLAY("top")), EXITS(TO("next", 0, "gear"))},
               {"next", ACTIONS(SET_A(2), NOTE)});
    small_game_open(&game, &set);
    ck_assert_str_eq(game.notes, "b0 u0 b1 u1 ");

    step_with(&game, INPUT_GEAR, 0);
    step_with(&game, INPUT_GEAR, 1);
    ck_assert_str_eq(game.notes, "b0 u0 b1 u1 u1 u1 e1 e1 b2 u2 ");
    small_game_close(&game);
}

static bool is_taken(const char *condition, int input, float value)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_STATES(set, {"only", ACTIONS(PLAY("top")), EXITS(TO("next", 0, condition))},
               {.name = "next"});
    small_game_open(&game, &set);
    step_with(&game, input, value);
    small_game_close(&game);
    return game.player.now.state == 1;
}

TEST(conditions_compare_numbers_and_labels)
{
    static const struct {
        const char *condition;
        bool below, at, above;
    } cases[] = {
        {"speed < 1.5", true, false, false},  {"speed <= 1.5", true, true, false},
        {"speed == 1.5", false, true, false}, {"speed != 1.5", true, false, true},
        {"speed>=1.5", false, true, true},    {" speed  > 1.5 ", false, false, true},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        ck_assert(is_taken(cases[i].condition, INPUT_SPEED, 1) == cases[i].below);
        ck_assert(is_taken(cases[i].condition, INPUT_SPEED, 1.5f) == cases[i].at);
        ck_assert(is_taken(cases[i].condition, INPUT_SPEED, 2) == cases[i].above);
    }

    ck_assert(is_taken("gear == high", INPUT_GEAR, 1));
    ck_assert(!is_taken("gear == high", INPUT_GEAR, 0));
    ck_assert(is_taken("not gear", INPUT_GEAR, 0));
    ck_assert(is_taken("time == 0.125", INPUT_GEAR, 0));
}

TEST(transitions_out_of_any_state_come_first_but_do_not_restart_their_target)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_STATES(set, {"only", ACTIONS(PLAY("top")), EXITS(TO("own", 0, "gear"))}, {.name = "own"},
               {"common", ACTIONS(NOTE)});
    SET_LIST(set.transitions, set.transition_count, rtk_transition_source, TO("common", 0, "gear"));
    small_game_open(&game, &set);

    step_with(&game, INPUT_GEAR, 1);
    step_with(&game, INPUT_GEAR, 1);
    ck_assert_uint_eq(game.player.now.state, 2);
    ck_assert_str_eq(game.notes, "b0 u0 u0 ");
    small_game_close(&game);
}

TEST(a_cross_fade_keeps_both_clocks_running_and_ends_on_time)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_STATES(set, {"only", ACTIONS(PLAY("short")), EXITS(TO("next", 4 * FRAME_TIME, "gear"))},
               {"next", ACTIONS(PLAY("long"))});
    small_game_open(&game, &set);

    step_with(&game, INPUT_GEAR, 1);
    small_game_step(&game, 1);
    ck_assert_float_eq(game.player.layer_weights[0], 0.5f);
    ck_assert_float_eq(game.player.layer_weights[1], 0.5f);
    ck_assert_float_eq_tol(game.player.pose[0].translation.x, 1.5f * FRAME_TIME, 1e-6);

    small_game_step(&game, 1);
    ck_assert_uint_eq(game.player.now.layer_count, 2);
    small_game_step(&game, 1);
    ck_assert_uint_eq(game.player.now.layer_count, 1);
    small_game_close(&game);
}

TEST(fades_that_are_interrupted_again_and_again_still_sum_to_one)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_STATES(set, {"only", ACTIONS(PLAY("short")), EXITS(TO("only", 2, "gear"))});
    small_game_open(&game, &set);

    for (int frame = 0; frame < 10; frame++) {
        step_with(&game, INPUT_GEAR, 1);
        float sum = 0;
        for (uint32_t i = 0; i < game.player.now.layer_count; i++)
            sum += game.player.layer_weights[i];
        ck_assert_float_eq_tol(sum, 1, 1e-6);
    }
    ck_assert_uint_eq(game.player.now.layer_count, RTK_MAX_LAYERS);
    small_game_close(&game);
}

TEST(set_scales_limits_and_slows_a_parameter)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_STATES(
        set, {"only",
              ACTIONS(PLAY("top"), DO("set", {"parameter", .text = "a"}, {"from", .text = "speed"},
                                      {"scale", .number = 2}, {"max", .number = 2.5f},
                                      {"rate", .number = 1 / FRAME_TIME}))});
    small_game_open(&game, &set);

    const float speeds[] = {9, 9, 9, 1}, expected[] = {1, 2, 2.5f, 2};
    for (size_t i = 0; i < COUNT(speeds); i++) {
        step_with(&game, INPUT_SPEED, speeds[i]);
        ck_assert_float_eq(game.player.now.values[PARAMETER_A], expected[i]);
    }
    small_game_close(&game);
}

TEST(play_starts_at_its_time_and_takes_its_speed_from_an_input)
{
    small_game game;
    rtk_animation_source set = small_set;
    SET_STATES(set,
               {"only", ACTIONS(DO("play", {"tree", .text = "long"}, {"time", .number = 1},
                                   {"speed", .number = -2}, {"speed_from", .text = "speed"}))});
    small_game_open(&game, &set);
    step_with(&game, INPUT_SPEED, 3);
    small_game_step(&game, 1);
    ck_assert_float_eq_tol(game.player.pose[0].translation.x, 1 - 6 * FRAME_TIME, 1e-6);
    small_game_close(&game);
}

TEST(a_playback_that_points_outside_the_set_is_not_sound)
{
    small_game game;
    small_game_open(&game, &small_set);
    const rtk_animation *animation = game.player.animation;
    ck_assert(rtk_playback_is_sound(&game.player.now, animation));

    rtk_playback broken[5];
    for (size_t i = 0; i < COUNT(broken); i++)
        broken[i] = game.player.now;
    broken[0].state = 1;
    broken[1].layer_count = RTK_MAX_LAYERS + 1;
    broken[2].layers[0].tree = animation->tree_count;
    broken[3].layers[0].phase = NAN;
    broken[4].values[PARAMETER_A] = INFINITY;
    for (size_t i = 0; i < COUNT(broken); i++)
        ck_assert_msg(!rtk_playback_is_sound(&broken[i], animation), "case %zu", i);
    small_game_close(&game);
}
