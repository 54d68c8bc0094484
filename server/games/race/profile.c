#include "profile.h"

#include <retick/math.h>

#include "chassis.h"

#define TOP_SPEED 90.0f

/* In m/s². The tires' peak of 14.9 takes a slip that the steering lock does not reach. */
#define CORNERING 13.75f
#define CORNERING_LOST_PER_SPEED 0.009f
#define BRAKING 12.4f
#define SIDE_GRIP 0.94f   /* beside another car, some is kept in hand */
#define TIGHT_RADIUS 2.0f /* taken off each radius, since a hairpin takes more lock still */

static float corner_speed(float curvature, float grip)
{
    float radius = 1 / rtk_maxf(fabsf(curvature), CORNERING / (TOP_SPEED * TOP_SPEED));
    float cornering = CORNERING - CORNERING_LOST_PER_SPEED * sqrtf(CORNERING * radius);
    return sqrtf(grip * cornering * rtk_maxf(radius - TIGHT_RADIUS, radius / 2));
}

/* Backwards and twice round the lap, so that a bend after the start line is braked for too. */
void profile_plan(circuit *track, enum line which)
{
    float grip = which == LINE_RACING ? 1 : SIDE_GRIP;
    float speed = TOP_SPEED;
    int apex = 0;
    bool slowing = false;

    for (int i = 2 * track->count - 1; i >= 0; i--) {
        station *road = &track->stations[i % track->count];
        waypoint *here = &road->lines[which];
        float most = corner_speed(here->curvature, grip);
        float used = rtk_minf(speed * speed / (most * most), 1);
        float braking =
            grip * BRAKING * sqrtf(1 - used * used) + chassis_resistance(speed, used * CORNERING);

        float before = rtk_minf(sqrtf(speed * speed + 2 * braking * here->step), most);
        here->speed = before;
        here->braking = rtk_maxf((before * before - speed * speed) / (2 * here->step), 0);
        if (before > speed && !slowing)
            apex = i % track->count;
        if (which == LINE_RACING)
            road->apex = apex;
        slowing = before > speed;
        speed = before;
    }
}
