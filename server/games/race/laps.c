#include "laps.h"

#include <retick/math.h>

float laps_time(car *self, const circuit *track, float progress_before, double seconds)
{
    float gate = (self->gates_passed + 1.0f) * (track->length / GATES_PER_LAP);
    if (self->progress < gate || ++self->gates_passed % GATES_PER_LAP != 0)
        return 0;

    /* The moment within the frame separates cars that finish side by side. */
    float share_past =
        rtk_clampf((self->progress - gate) / (self->progress - progress_before), 0, 1);
    double crossed = seconds - share_past * FRAME_SECONDS;
    float lap = (float)(crossed - self->lap_started);

    self->lap_started = crossed;
    if (self->laps_done++ == 0 || lap < self->best_lap)
        self->best_lap = lap;
    return lap;
}
