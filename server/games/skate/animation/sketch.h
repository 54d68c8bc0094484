/* The built-in clips are sketched as a few key poses, in an animator's terms, and filled in when
 * the game starts. Places are in meters in the root's frame, and angles in degrees. */
#ifndef SKATE_ANIMATION_SKETCH_H
#define SKATE_ANIMATION_SKETCH_H

#include "animation/arena.h"
#include "animation/skeleton.h"

typedef struct skate_angles {
    float turn; /* to the left */
    float bow;  /* forward */
    float tilt; /* to the right */
} skate_angles;

typedef struct skate_foot {
    rtk_vec3 ankle;
    float heading;
    float heel; /* raised */
    float contact;
} skate_foot;

typedef struct skate_arm {
    float swing;  /* forward */
    float spread; /* away from the body */
    float bend;   /* at the elbow */
} skate_arm;

/* All floats, so that each can be interpolated alike. The left comes first. */
typedef struct skate_key_pose {
    rtk_vec3 pelvis;
    skate_angles hips, back, head; /* each on top of the one before */
    skate_foot feet[2];
    skate_arm arms[2];
} skate_key_pose;

typedef struct skate_key {
    float phase; /* from 0 to 1. A loop ends with the key that it began with */
    const skate_key_pose *pose;
    float lean_share;
    bool other_side; /* the pose with left for right: half a stride later */
} skate_key;

typedef struct skate_motion {
    const skate_key *keys;
    uint32_t key_count;
    bool looping;
    bool recoils; /* its lean is published as an attribute */
} skate_motion;

/* One motion makes several clips, by leaning different ways. */
typedef struct skate_sketch {
    const char *name;
    const skate_motion *motion;
    float length;
    rtk_vec3 lean; /* level; at a length of 1 it is about as far as one can lean and recover */
} skate_sketch;

/* The clip's keyframes live in the arena. False if memory ran out. */
bool skate_sketch_fill_in(const skate_sketch *sketch, rtk_arena *arena, rtk_clip *clip);

/* Turns a key pose, leaning, into a pose of the skeleton. */
void skate_key_pose_apply(const skate_key_pose *key, rtk_vec3 lean, rtk_joint_pose *pose);

#endif
