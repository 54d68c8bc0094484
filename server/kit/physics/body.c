#include "physics/body.h"

#include <float.h>

rtk_constraint rtk_constrain(const rtk_body *body, rtk_vec3 turnability, rtk_vec3 arm,
                             rtk_vec3 direction)
{
    rtk_quat rotation = body->frame.rotation;
    rtk_vec3 lever = rtk_cross(arm, direction);
    rtk_vec3 response =
        rtk_rotate(rotation, rtk_multiply(turnability, rtk_unrotate(rotation, lever)));
    return (rtk_constraint){
        .direction = direction,
        .lever = lever,
        .response = response,
        .share = 1 / (1 + rtk_dot(lever, response)),
        .most = FLT_MAX,
    };
}

void rtk_solve_constraints(rtk_body *body, rtk_constraint *constraints, int count, int passes)
{
    rtk_vec3 velocity = body->velocity;
    rtk_vec3 spin = body->spin;
    for (int pass = 0; pass < passes; pass++) {
        for (rtk_constraint *each = constraints; each < constraints + count; each++) {
            float speed = rtk_dot(velocity, each->direction) + rtk_dot(spin, each->lever);
            float wanted = each->impulse + (each->speed - speed) * each->share;
            float total = rtk_clampf(wanted, each->least, each->most);
            float added = total - each->impulse;

            each->impulse = total;
            velocity = rtk_add_scaled(velocity, each->direction, added);
            spin = rtk_add_scaled(spin, each->response, added);
        }
    }
    body->velocity = velocity;
    body->spin = spin;
}
