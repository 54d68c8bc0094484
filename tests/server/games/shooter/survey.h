/* Plays a whole game through the test host, and counts what its rows show. */
#ifndef TESTS_SHOOTER_SURVEY_H
#define TESTS_SHOOTER_SURVEY_H

#include "test_host.h"

typedef struct survey {
    int frames;
    int stage;
    int shields_lost;
    int verified, hit_while_verified, faults;
    int frames_backing;
    bool had_rear_shot, had_side_shot;

    long exact, wrong;     /* positions */
    long hulls, uncovered; /* boxes */
    long box_sides;        /* the sum of their widths and heights */
    long forecasts, lost;  /* lost: no subject, though nothing was killed and nothing left */
    long unforeseen;       /* hazards on the screen without a forecast for that very frame */
    long needlessly_vague; /* inexact forecasts of what is certain */
} survey;

/* Without the pilot, the ship gets random input if `random_input` is set, and none otherwise. */
survey survey_game(test_setup setup, bool random_input, int most_frames);

#endif
