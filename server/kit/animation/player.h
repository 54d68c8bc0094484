/* Runs a motion graph, and poses the skeleton once a frame. It allocates nothing.
 *
 *     rtk_player_start(&player, animation, 1.0f / 60, game);
 *     each frame: write rtk_player_inputs(), call rtk_player_step(), read player.pose
 */
#ifndef KIT_ANIMATION_PLAYER_H
#define KIT_ANIMATION_PLAYER_H

#include "animation/graph.h"

#define RTK_FASTEST_PLAY 1000.0f

enum {
    RTK_MAX_LAYERS = 4 /* a cross-fade can be interrupted twice before its oldest tree is dropped */
};

/* A tree that is playing. Once it is fading out it keeps the parameters that it last had. */
typedef struct rtk_layer {
    double phase; /* a float would drift by milliseconds over a long clip */
    uint32_t tree;
    float speed;
    float fade;   /* seconds over which it fades in */
    float age;    /* seconds of that which have passed */
    float length; /* of its mix */
    uint8_t looping;
    uint8_t reflects; /* it has a front, so that it plays mirrored in the mirrored stance */
    uint8_t mirrored; /* it is playing in the mirrored stance */
    uint8_t unused;
    float parameters[RTK_MAX_PARAMETERS];
} rtk_layer;

/* All that lasts from frame to frame. It is plain data: copy it to save it. */
typedef struct rtk_playback {
    rtk_layer layers[RTK_MAX_LAYERS]; /* the newest first */
    uint32_t layer_count;             /* 0 until the first step */
    uint32_t state;
    uint32_t state_frames;
    uint32_t mirrored; /* the stance. A change cross-fades to the other side at the same phase */
    float values[RTK_VALUES];
} rtk_playback;

struct rtk_player {
    const rtk_animation *animation;
    float frame_time;
    void *game; /* for the game's behaviors */
    rtk_playback now;
    float fade; /* of the transition that is being taken */

    /* What the last step came to. */
    rtk_mix mixes[RTK_MAX_LAYERS];
    float layer_weights[RTK_MAX_LAYERS];
    rtk_attribute_values attributes;
    rtk_joint_pose pose[RTK_MAX_JOINTS];
};

void rtk_player_start(rtk_player *player, const rtk_animation *animation, float frame_time,
                      void *game);

/* In the order of the vocabulary's inputs. They must be finite. */
static inline float *rtk_player_inputs(rtk_player *player)
{
    return player->now.values + RTK_FIRST_INPUT;
}

/* Advances the clocks, takes at most one transition, runs the state's behaviors in order, blends,
 * and lets them adjust the pose. The first step only enters the start state. */
void rtk_player_step(rtk_player *player);

/* An attribute of the last step, by name. False if not everything that contributed has it. */
bool rtk_player_attribute(const rtk_player *player, const char *name, float *value);

/* Whether a saved playback is safe to put back in `now`. */
bool rtk_playback_is_sound(const rtk_playback *playback, const rtk_animation *animation);

/* For behaviors. play() starts a tree, in the present stance; the next two act on that tree. */
void rtk_player_play(rtk_player *player, uint32_t tree, bool reflects);
void rtk_player_set_time(rtk_player *player, float seconds);
void rtk_player_set_speed(rtk_player *player, float speed);

/* Zeroes the parameters and the stance, and ends all fades: the next play() is a cut. */
void rtk_player_reset(rtk_player *player);

#endif
