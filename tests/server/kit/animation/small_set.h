/* A small animation set for tests to change, link and play.
 *
 * Its one joint moves along X by 1 m a second in every clip, so that a pose tells the time:
 *
 *     clip       length   loops   rotation about Y   attributes
 *     short      1        yes     0                  contact 1, grip 2
 *     long       3        yes     90 degrees         contact rising from 0 to 3
 *     negated    1        no      as long's, negated
 *
 * Its parameters are a and b. Its one state, "only", plays the tree "top", which is "short". The
 * game has the inputs `gear` (low|high) and `speed`, and the behavior `note`. */
#ifndef TESTS_SMALL_SET_H
#define TESTS_SMALL_SET_H

#include "animation/link.h"
#include "animation/player.h"

/* clang-format off */
#define PARAMETERS(...) .parameters = RTK_LIST(rtk_name, __VA_ARGS__)
#define CHILDREN(...) .children = RTK_LIST(rtk_child_source, __VA_ARGS__)
#define SIMPLICES(...) .simplices = RTK_LIST(rtk_simplex_source, __VA_ARGS__)
#define ACTIONS(...) .actions = RTK_LIST(rtk_action_source, __VA_ARGS__)
#define EXITS(...) .transitions = RTK_LIST(rtk_transition_source, __VA_ARGS__)
#define DO(behavior, ...) {behavior, RTK_LIST(rtk_argument_source, __VA_ARGS__)}
#define PLAY(name) DO("play", {"tree", .text = (name)})
#define TO(state, fade, ...) {state, fade, RTK_LIST(rtk_name, __VA_ARGS__)}
/* clang-format on */

#define SET_LIST(items, count, type, ...)   \
    ((items) = (const type[]){__VA_ARGS__}, \
     (count) = sizeof((const type[]){__VA_ARGS__}) / sizeof(type))
#define SET_TREES(set, ...) SET_LIST((set).trees, (set).tree_count, rtk_tree_source, __VA_ARGS__)
#define SET_STATES(set, ...) \
    SET_LIST((set).states, (set).state_count, rtk_state_source, __VA_ARGS__)

#define FRAME_TIME 0.125f

enum {
    PARAMETER_A,
    PARAMETER_B,
};

enum {
    INPUT_GEAR,
    INPUT_SPEED,
};

typedef struct small_game {
    rtk_arena arena;
    rtk_player player;
    char notes[128]; /* `note` adds b, u or e, for begin, update or end, and the value of a */
} small_game;

extern const rtk_animation_source small_set;
extern const rtk_vocabulary small_vocabulary;

/* Links the set, which must succeed, and takes the first step. */
void small_game_open(small_game *game, const rtk_animation_source *set);
void small_game_step(small_game *game, int frames);
void small_game_close(small_game *game);

#endif
