/* A motion is an animation as a file has it, which a graph file calls a "take". Clips are cut from
 * motions. */
#ifndef IMPORT_CLIPS_MOTION_H
#define IMPORT_CLIPS_MOTION_H

#include "animation/clip.h"
#include "rig.h"

struct motion {
    const char *name;
    double length; /* in seconds; 0 for a single pose */
    double ticks_per_second;
    const struct aiNodeAnim *tracks[RTK_MAX_JOINTS]; /* NULL where a joint stays at rest */
};

struct cut {
    double from, to; /* in seconds */
    double turn;     /* of the whole body about Y, in degrees */
    bool in_place;   /* without the body's steady travel over the ground */
};

/* Matches the animation's tracks to the rig's joints by name. The motion points into it. */
bool motion_open(struct motion *motion, const struct aiAnimation *animation, const struct rig *rig,
                 struct error *error);

/* From the lowest joint to the highest, in a typical moment. */
float motion_height(const struct motion *motion, const struct rig *rig);

/* Gives the clip its length and keyframes: one wherever a track has a key, and more where those are
 * far apart. `room` is how many more poses of a joint the set can hold, and is reduced. */
bool motion_cut(const struct motion *motion, const struct rig *rig, struct cut cut, size_t *room,
                struct pool *pool, rtk_clip *clip);

#endif
