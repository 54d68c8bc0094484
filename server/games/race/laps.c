#include "laps.h"

#include <retick/math.h>

float laps_time(car *self, const circuit *track, double progress_before, double seconds)
{
    double gate = (self->gates_passed + 1.0) * track->length / GATES_PER_LAP;
    if (self->progress < gate || ++self->gates_passed % GATES_PER_LAP != 0)
        return 0;

    /* The moment within the frame separates cars that finish side by side. */
    double share_past = (self->progress - gate) / (self->progress - progress_before);
    double crossed = seconds - rtk_clampf((float)share_past, 0, 1) * FRAME_SECONDS;
    float lap = (float)(crossed - self->lap_started);

    self->lap_started = crossed;
    if (self->laps_done++ == 0 || lap < self->best_lap)
        self->best_lap = lap;
    return lap;
}
