/* The built-in trees and states: what a graph file says in JSON (docs/animation.md), said in C. */
#include "animation/built_in.h"

/* clang-format off */

#define PARAMETERS(...) .parameters = RTK_LIST(rtk_name, __VA_ARGS__)
#define CHILDREN(...) .children = RTK_LIST(rtk_child_source, __VA_ARGS__)
#define SIMPLICES(...) .simplices = RTK_LIST(rtk_simplex_source, __VA_ARGS__)
#define BEHAVIORS(...) .actions = RTK_LIST(rtk_action_source, __VA_ARGS__)
#define TRANSITIONS(...) .transitions = RTK_LIST(rtk_transition_source, __VA_ARGS__)

#define DO(behavior, ...) {behavior, RTK_LIST(rtk_argument_source, __VA_ARGS__)}
#define NAME(argument, name) {argument, .text = (name)}
#define NUMBER(argument, value) {argument, .number = (value)}
#define TO(state, fade, ...) {state, fade, RTK_LIST(rtk_name, __VA_ARGS__)}

#define PLAY(tree) DO("play", NAME("tree", tree))
#define FOLLOW(parameter, input, rate) \
    DO("set", NAME("parameter", parameter), NAME("from", input), NUMBER("rate", rate))

#define PLANT_FEET \
    DO("plant_foot", NAME("ankle", "left_ankle"), NAME("contact", "left_contact")), \
    DO("plant_foot", NAME("ankle", "right_ankle"), NAME("contact", "right_contact"))

#define FOLLOW_RAGDOLL(fade) \
    DO("follow_ragdoll", NUMBER("fade", fade), \
       NAME("pelvis", "pelvis"), NAME("chest", "spine"), NAME("head", "neck"), \
       NAME("left_upper_arm", "left_shoulder"), NAME("left_forearm", "left_elbow"), \
       NAME("right_upper_arm", "right_shoulder"), NAME("right_forearm", "right_elbow"), \
       NAME("left_thigh", "left_hip"), NAME("left_shin", "left_knee"), \
       NAME("right_thigh", "right_hip"), NAME("right_shin", "right_knee"))

#define STEP_OFF TO("on_foot", 0.25f, "state == on_foot")
#define START_GRIND TO("grind", 0.12f, "state == grind")
#define TOUCH_DOWN TO("land", 0.06f, "state == riding")
/* A hop of a few frames over a seam is not worth a change of pose. */
#define TAKE_OFF TO("air", 0.2f, "state == air", "state_age > 4")
/* The foot must be down by the time that it drives the board. */
#define STROKE TO("push", 0.08f, "stroke > 0")
#define STOP_ROLLING STEP_OFF, START_GRIND, TAKE_OFF

const rtk_animation_source skate_motion_graph = {
    PARAMETERS("crouch", "carve", "bump_x", "bump_y", "pace", "run_out_speed", "run_out_direction",
               "has_board"),

    .trees = RTK_LIST(rtk_tree_source,
        {"riding", "space", PARAMETERS("crouch", "carve"),
         CHILDREN({"ride_toes", {0, -1}}, {"ride", {0, 0}}, {"ride_heels", {0, 1}},
                  {"crouch_toes", {1, -1}}, {"crouch", {1, 0}}, {"crouch_heels", {1, 1}}),
         SIMPLICES({{0, 1, 4}}, {{0, 3, 4}}, {{1, 2, 4}}, {{2, 4, 5}})},

        {"grinding", "space", PARAMETERS("carve"),
         CHILDREN({"grind_toes", {-1}}, {"grind_heels", {1}}),
         SIMPLICES({{0, 1}})},

        {"in_the_air", "blend", PARAMETERS("crouch"),
         CHILDREN({.tree = "air"}, {.tree = "crouch"})},

        {"gait", "space", PARAMETERS("pace"),
         CHILDREN({"stand", {0}}, {"walk", {1.4f}}, {"run", {4}}),
         SIMPLICES({{0, 1}}, {{1, 2}})},

        {"running_out", "space", PARAMETERS("run_out_direction", "run_out_speed"),
         CHILDREN({"walk", {0, 1}}, {"run_out_right", {-1.6f, 3}}, {"run_out_ahead", {0, 3}},
                  {"run_out_left", {1.6f, 3}}),
         SIMPLICES({{0, 1, 2}}, {{0, 2, 3}})},

        {"teleport", "select", PARAMETERS("has_board"),
         CHILDREN({.tree = "get_up"}, {.tree = "get_up_on_board"})}),

    .start = "ride",

    TRANSITIONS(
        TO("teleport", 0, "teleport == reply"),
        TO("bail", 0.1f, "state == bail"),
        TO("run_out", 0.15f, "running_out"),
        TO("bump", 0.08f, "bump"),
        TO("ollie", 0.05f, "ollie")),

    .states = RTK_LIST(rtk_state_source,
        {"ride",
         BEHAVIORS(FOLLOW("crouch", "crouching", 0), FOLLOW("carve", "lean", 0), PLAY("riding"),
                   PLANT_FEET),
         TRANSITIONS(STOP_ROLLING, STROKE,
                     TO("brake", 0.2f, "braking", "crouching < 0.2"),
                     TO("push", 0.2f, "pushing", "crouching < 0.2"))},

        {"push",
         BEHAVIORS(DO("play", NAME("tree", "push"), NAME("phase_from", "stroke")), PLANT_FEET),
         TRANSITIONS(STOP_ROLLING,
                     TO("ride", 0.25f, "not pushing"),
                     TO("ride", 0.15f, "crouching >= 0.2"))},

        {"brake",
         BEHAVIORS(PLAY("brake"), PLANT_FEET),
         TRANSITIONS(STOP_ROLLING, STROKE,
                     TO("ride", 0.25f, "not braking"),
                     TO("ride", 0.15f, "crouching >= 0.2"))},

        {"ollie",
         BEHAVIORS(PLAY("ollie"), PLANT_FEET),
         TRANSITIONS(STEP_OFF, START_GRIND,
                     TO("land", 0.06f, "state == riding", "time > 0.1"),
                     TO("air", 0.1f, "finished"))},

        {"air",
         BEHAVIORS(FOLLOW("crouch", "crouching", 4), PLAY("in_the_air"), PLANT_FEET),
         TRANSITIONS(STEP_OFF, START_GRIND, TOUCH_DOWN)},

        {"land",
         BEHAVIORS(PLAY("land"), PLANT_FEET),
         TRANSITIONS(STOP_ROLLING, STROKE, TO("ride", 0.2f, "phase > 0.7"))},

        {"grind",
         BEHAVIORS(FOLLOW("carve", "lean", 0), PLAY("grinding"), PLANT_FEET),
         TRANSITIONS(STEP_OFF, TAKE_OFF, TOUCH_DOWN)},

        {"bump",
         BEHAVIORS(FOLLOW("crouch", "crouching", 0),
                   DO("set_bump_coefficients", NAME("x", "bump_x"), NAME("y", "bump_y")),
                   DO("play", NAME("tree", "bump"), NUMBER("reflect", 0)), PLANT_FEET),
         TRANSITIONS(TO("bump", 0.08f, "bump"), STEP_OFF, STROKE,
                     TO("ride", 0.2f, "phase > 0.8"))},

        {"on_foot",
         BEHAVIORS(FOLLOW("pace", "speed", 12), PLAY("gait")),
         TRANSITIONS(TO("ride", 0.25f, "on_board"))},

        {"run_out",
         BEHAVIORS(DO("set_run_out_parameters", NAME("speed", "run_out_speed"),
                      NAME("direction", "run_out_direction")),
                   PLAY("running_out")),
         TRANSITIONS(TO("ride", 0.25f, "on_board"), TO("on_foot", 0.3f, "not running_out"))},

        {"bail",
         BEHAVIORS(PLAY("bail"), FOLLOW_RAGDOLL(0.1f))},

        /* It begins with the reply, a frame before the bodies move: the ragdoll may still be out. */
        {"teleport",
         BEHAVIORS({.behavior = "reset_animation"}, {.behavior = "reset_to_given_stance"},
                   PLAY("teleport"), FOLLOW("has_board", "on_board", 0), PLANT_FEET,
                   FOLLOW_RAGDOLL(0)),
         TRANSITIONS(TO("teleport", 0, "teleport == reply"), STROKE,
                     TO("on_foot", 0.3f, "state == on_foot", "speed > 0.5"),
                     TO("on_foot", 0.1f, "state == on_foot", "finished"),
                     TO("ride", 0.2f, "on_board", "speed > 0.5"),
                     TO("ride", 0.1f, "on_board", "finished"))}),
};

/* clang-format on */
