#include "grip.h"

#include <retick/math.h>

#define LEAST_IMPACT_SPEED 2.0f

void surface_sample(surface_state *surface, bool dirt)
{
    int needed = dirt ? FRAMES_TO_CONFIRM_DIRT : FRAMES_TO_CONFIRM_PAVEMENT;
    if (dirt != surface->on_dirt && ++surface->frames_in_doubt < needed)
        return;

    surface->frames_in_doubt = 0;
    surface->on_dirt = dirt;
    surface->grip = surface_grip_on(dirt);
}

bool damage_sample(damage_state *damage, float closing_speed, float grip_lost_per_speed)
{
    if (damage->frames_immune > 0) {
        damage->frames_immune--;
        return false;
    }
    if (closing_speed < LEAST_IMPACT_SPEED)
        return false;

    damage->grip = rtk_maxf(damage->grip - closing_speed * grip_lost_per_speed, LEAST_IMPACT_GRIP);
    damage->frames_immune = FRAMES_BETWEEN_IMPACTS;
    return true;
}
