#include <stdio.h>
#include <string.h>

#include "small_set.h"
#include "test.h"

static void expect_refusal(const rtk_animation_source *set, const char *beginning)
{
    rtk_arena arena = {0};
    rtk_refusal refusal;
    ck_assert_msg(!rtk_animation_link(set, &small_vocabulary, &arena, &refusal), "no %s",
                  beginning);
    ck_assert_msg(strncmp(refusal.reason, beginning, strlen(beginning)) == 0, "%s", refusal.reason);
    rtk_arena_free(&arena);
}

#define REFUSE_TREES(beginning, ...)          \
    do {                                      \
        rtk_animation_source set = small_set; \
        SET_TREES(set, __VA_ARGS__);          \
        expect_refusal(&set, beginning);      \
    } while (0)

/* The state is one that no transition leads to. */
#define REFUSE_STATE(beginning, ...)                                 \
    do {                                                             \
        rtk_animation_source set = small_set;                        \
        SET_STATES(set, small_set.states[0], {"late", __VA_ARGS__}); \
        expect_refusal(&set, beginning);                             \
    } while (0)

#define TWO(first, second) CHILDREN({.tree = (first)}, {.tree = (second)})

TEST(an_unknown_tree_is_refused)
{
    REFUSE_TREES("trees.top.type: unknown type of tree \"additive\"; there is clip, blend, select",
                 {"top", .type = "additive"});
    REFUSE_TREES("trees.top.children[1]: unknown tree or clip \"jog\"",
                 {"top", "blend", PARAMETERS("a"), TWO("short", "jog")});
    REFUSE_STATE("states.late.behaviors[0].tree: unknown tree or clip \"jog\"",
                 ACTIONS(PLAY("jog")));
}

TEST(an_unknown_behavior_is_refused)
{
    REFUSE_STATE("states.late.behaviors[1].do: unknown behavior \"wave\"; there is play, set, note",
                 ACTIONS(PLAY("top"), {.behavior = "wave"}));
}

TEST(a_missing_clip_or_parameter_is_refused)
{
    REFUSE_TREES("trees.top.clip: unknown clip \"jog\"; there is short, long, negated",
                 {"top", "clip", CHILDREN({.tree = "jog"})});
    REFUSE_TREES("trees.top.parameters[0]: unknown parameter \"c\"",
                 {"top", "blend", PARAMETERS("c"), TWO("short", "long")});
    REFUSE_STATE("states.late.behaviors[0].parameter: unknown parameter \"c\"",
                 ACTIONS(DO("set", {"parameter", .text = "c"})));
    REFUSE_STATE("states.late.transitions[0].when[1]: unknown parameter or input \"c\"",
                 EXITS(TO("only", 0, "a > 0", "c > 0")));
}

TEST(a_flat_or_incomplete_simplex_is_refused)
{
    REFUSE_TREES("trees.top.simplices[1]: the simplex is flat: its children lie on one line",
                 {"top", "space", PARAMETERS("a", "b"),
                  CHILDREN({"short", {0, 0}}, {"long", {1, 1}}, {"long", {2, 2}}, {"long", {0, 1}}),
                  SIMPLICES({{0, 1, 3}}, {{0, 1, 2}})});
    REFUSE_TREES("trees.top.simplices[0]: there is no child 2",
                 {"top", "space", PARAMETERS("a"), TWO("short", "long"), SIMPLICES({{0, 2}})});
    REFUSE_TREES("trees.top: the number of simplices is 0",
                 {"top", "space", PARAMETERS("a"), TWO("short", "long")});
}

TEST(a_cycle_is_refused)
{
    REFUSE_TREES("trees.inner.children[1]: a cycle: \"top\" would contain itself",
                 {"top", "select", PARAMETERS("a"), TWO("short", "inner")},
                 {"inner", "blend", PARAMETERS("a"), TWO("long", "top")});
}

TEST(trees_too_deep_or_too_wide_to_play_are_refused)
{
    enum {
        LEVELS = RTK_MAX_TREE_DEPTH
    };
    char names[LEVELS][8];
    rtk_child_source children[LEVELS][2];
    rtk_tree_source trees[LEVELS];
    for (int i = 0; i < LEVELS; i++) {
        snprintf(names[i], sizeof names[i], "t%d", i);
        children[i][0] = children[i][1] = (rtk_child_source){.tree = i ? names[i - 1] : "short"};
        trees[i] =
            (rtk_tree_source){names[i], "select", small_set.parameters, 1, children[i], 2, NULL, 0};
    }

    rtk_animation_source set = small_set;
    set.trees = trees;
    set.tree_count = LEVELS;
    expect_refusal(&set, "trees.t7: the number of levels is 9, but must be from 1 to 8");

    for (int i = 0; i < LEVELS; i++)
        trees[i].type = "blend";
    expect_refusal(&set, "trees.t5: the number of trees and clips that could play at once is 127");
}

TEST(bad_arguments_are_refused)
{
    REFUSE_STATE("states.late.behaviors[0]: play needs \"tree\"", ACTIONS({.behavior = "play"}));
    REFUSE_STATE("states.late.behaviors[0].pace: unknown argument \"pace\"; there is tree, speed",
                 ACTIONS(DO("play", {"pace", .number = 1})));
    REFUSE_STATE("states.late.behaviors[0].speed: must be a number",
                 ACTIONS(DO("play", {"speed", .text = "a"})));
    REFUSE_STATE("states.late.behaviors[0].time: it is -1, but must be between 0",
                 ACTIONS(DO("play", {"time", .number = -1})));
    REFUSE_STATE(
        "states.late.behaviors[0]: min is above max",
        ACTIONS(DO("set", {"parameter", .text = "a"}, {"min", .number = 2}, {"max", .number = 1})));
}

TEST(bad_transitions_are_refused)
{
    REFUSE_STATE("states.late.transitions[0].to: unknown state \"gone\"",
                 EXITS(TO("gone", 0, "gear")));
    REFUSE_STATE("states.late.transitions[0]: fade is -1", EXITS(TO("only", -1, "gear")));
    REFUSE_STATE("states.late.transitions[0].when[0]: gear is one of low|high, never \"hi\"",
                 EXITS(TO("only", 0, "gear == hi")));
    REFUSE_STATE("states.late.transitions[0].when[0]: unknown comparison \"=\"",
                 EXITS(TO("only", 0, "gear = low")));
    REFUSE_STATE("states.late.transitions[0].when[0]: a condition is like",
                 EXITS(TO("only", 0, "a > 1 and b > 1")));
}

TEST(names_that_a_trace_cannot_hold_are_refused)
{
    static const char *const cases[][2] = {
        {"a|b", "parameters: a name has 1 to 63 bytes"},
        {"\x1b[2J",
         "parameters: a name has 1 to 63 bytes and no | or control character, unlike \"?["},
        {"two words", "parameters[0]: \"two words\" must be made of letters"},
        {"frame", "parameters[0]: \"frame\" already names"},
        {"speed", "parameters[0]: \"speed\" already names"},
        {"grip", "parameters[0]: \"grip\" already names"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        rtk_animation_source set = small_set;
        set.parameters = cases[i];
        set.parameter_count = 1;
        expect_refusal(&set, cases[i][1]);
    }
}

TEST(a_start_state_that_plays_nothing_is_refused)
{
    rtk_animation_source set = small_set;
    SET_STATES(set, {.name = "only"});
    expect_refusal(&set, "states.only: the graph starts here, so it must play something");
}

TEST(a_refusal_names_the_line_of_the_innermost_part_that_has_one)
{
    rtk_animation_source set = small_set;
    SET_TREES(set, {"top", "blend", PARAMETERS("a"), TWO("short", "jog")});
    SET_LIST(set.places, set.place_count, rtk_place, {"trees", 2}, {"trees.top", 3},
             {"trees.top.children", 5}, {"trees.top.child", 6}, {"trees.top.children[0]", 7});
    set.graph_file = "graph.json";
    expect_refusal(&set, "graph.json:5: trees.top.children[1]: ");
}

TEST(a_graph_keeps_a_parameter_whose_name_a_later_input_has_taken)
{
    static const rtk_name parameters[] = {"slip"};
    rtk_animation_source set = small_set;
    set.parameters = parameters;
    set.parameter_count = 1;
    set.tree_count = 0;
    SET_STATES(set, {"only", ACTIONS(DO("set", {"parameter", .text = "slip"},
                                        {"from", .text = "slip"}, {"offset", .number = 1}),
                                     DO("play", {"tree", .text = "long"}))});
    small_game game;
    small_game_open(&game, &set);
    small_game_step(&game, 3);
    ck_assert_float_ge(game.player.now.values[0], 3);
    small_game_close(&game);
}
