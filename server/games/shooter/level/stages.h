/* Derives a level's stages and shops from the few landmarks that its file gives. */
#ifndef SHOOTER_STAGES_H
#define SHOOTER_STAGES_H

#include "file.h"

enum landmark_name {
    LANDMARK_START,
    LANDMARK_BENDS,
    LANDMARK_FIRST_BOSS,
    LANDMARK_FINAL_BOSS,
    LANDMARKS,
};

enum {
    START_LINE = 150, /* the ship's Y on the screen when a game begins */
    SHOP_DEPTH = 240, /* how far the camera goes on after a boss, to the shop */
};

typedef struct landmark {
    unsigned long line; /* in the file; 0 if the level has no such landmark */
    point at;
} landmark;

extern const char *const landmark_names[LANDMARKS];

/* For a file whose walls have been read. Sets its height, terrain and stages. */
bool stages_lay_out(level_file *file, const landmark marks[LANDMARKS], rtk_refusal *refusal);

/* The shop of a stage that has one. */
fixture stages_shop(const level *plan, stage which);

#endif
