/* The interpreter of the tapes that scripted enemies follow. */
#ifndef SHOOTER_SCRIPT_H
#define SHOOTER_SCRIPT_H

#include "arc.h"

enum {
    TAPE_LENGTH = 8
};

typedef enum operation {
    OPERATION_END,    /* straight on, for good */
    OPERATION_FACE,   /* takes the heading `angle`, and no time */
    OPERATION_CURVE,  /* `count` frames of `step`, turning by `angle`, which grows by `bend` */
    OPERATION_REPEAT, /* runs the `back` instructions before it `count` more times; not nested */
} operation;

typedef struct instruction {
    operation operation;
    int32_t count;
    int32_t step;
    int32_t angle;
    int32_t bend;
    int32_t back;
} instruction;

typedef struct tape {
    bool follows_camera; /* the camera's step is added to each of its own */
    instruction instructions[TAPE_LENGTH];
} tape;

/* A body's place on its tape. At the start, all but `tape` is zero. */
typedef struct script {
    int32_t tape;
    int32_t next;    /* instruction, up to TAPE_LENGTH */
    int32_t frames;  /* left of the current curve */
    int32_t repeats; /* made so far */
} script;

/* Runs one frame of tapes[place->tape], but for the camera's step. */
void script_advance(script *place, arc *path, const tape *tapes, bool mirrored);

#endif
