/* What goes into pong and comes out of it. The game and its front end both read this. */
#ifndef PONG_H
#define PONG_H

#include <stdint.h>

/* The channels, in the order in which they are declared. */
enum {
    CONTROLS,
    PADDLE,
    BALL,
    CHANNELS,
};

typedef struct controls_row {
    float move; /* -1 is left, 1 is right */
} controls_row;

typedef struct paddle_row {
    float position[2];
    uint32_t score;
} paddle_row;

typedef struct ball_row {
    float position[2];
    float velocity[2];
} ball_row;

/* In meters and seconds. The paddle guards the court's edge at y = 0. */
#define HALF_WIDTH 5.0f
#define LENGTH 10.0f
#define PADDLE_REACH 1.0f
#define PADDLE_SPEED 8.0f
#define WIDEST_SERVE 0.8f /* radians */
#define FRAME_RATE 60

#endif
