#include "motion/landing.h"

#define LEAST_ALIGNMENT 0.64f  /* cosine of 50 degrees, between the deck's top and the ground's */
#define HARMLESS_SLIDE 1.5f    /* m/s across the wheels */
#define STUMBLING_SLIP 0.57f   /* sine of 35 degrees, between the board and its path */
#define CRASHING_SLIP 0.82f    /* sine of 55 degrees */
#define STUMBLING_IMPACT 0.85f /* of a hard landing */
#define FASTEST_RUN 7.5f       /* m/s */
#define RUNNABLE_NORMAL_Y 0.9f

enum skate_landing skate_judge_landing(rtk_quat board, rtk_vec3 velocity, rtk_vec3 normal,
                                       float hard_landing_speed)
{
    float impact = -rtk_dot(velocity, normal);
    if (impact > hard_landing_speed || rtk_dot(rtk_quat_up(board), normal) < LEAST_ALIGNMENT)
        return SKATE_CRASH_LANDING;

    rtk_vec3 path = rtk_reject(velocity, normal);
    float speed = rtk_length(path);
    float slide = fabsf(rtk_dot(path, rtk_quat_left(board)));
    float slip = slide > HARMLESS_SLIDE ? slide / speed : 0;
    if (slip > CRASHING_SLIP)
        return SKATE_CRASH_LANDING;
    if (slip <= STUMBLING_SLIP && impact <= STUMBLING_IMPACT * hard_landing_speed)
        return SKATE_CLEAN_LANDING;

    bool can_run = speed <= FASTEST_RUN && normal.y >= RUNNABLE_NORMAL_Y;
    return can_run ? SKATE_RUN_OUT : SKATE_CRASH_LANDING;
}
