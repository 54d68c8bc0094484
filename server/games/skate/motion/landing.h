/* What becomes of a skater whose wheels come down. */
#ifndef SKATE_MOTION_LANDING_H
#define SKATE_MOTION_LANDING_H

#include "math/rotation.h"

enum skate_landing {
    SKATE_CLEAN_LANDING,
    SKATE_RUN_OUT, /* the board is lost, but not the footing */
    SKATE_CRASH_LANDING
};

enum skate_landing skate_judge_landing(rtk_quat board, rtk_vec3 velocity, rtk_vec3 normal,
                                       float hard_landing_speed);

#endif
