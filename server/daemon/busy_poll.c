#include "busy_poll.h"

#include "os/clock.h"

#define SOON 200e-6
#define HURRIED_STREAK 16

void vigil_init(struct vigil *vigil, uv_loop_t *loop)
{
    uv_idle_init(loop, &vigil->idle);
    vigil->idle.data = vigil;
}

/* While an idle handle is active, the loop looks at its sockets without waiting. */
static void on_idle(uv_idle_t *idle)
{
    struct vigil *vigil = idle->data;
    if (!spin_on(&vigil->spin))
        uv_idle_stop(idle);
}

void vigil_note_event(struct vigil *vigil)
{
    double now = clock_seconds();
    if (now - vigil->last_event > SOON)
        vigil->streak = 0;
    else if (vigil->streak < HURRIED_STREAK)
        vigil->streak++;
    vigil->last_event = now;
    uv_idle_stop(&vigil->idle);
}

bool vigil_is_hurried(const struct vigil *vigil)
{
    return vigil->streak == HURRIED_STREAK;
}

void vigil_keep(struct vigil *vigil)
{
    if (vigil_is_hurried(vigil) && spin_start(&vigil->spin))
        uv_idle_start(&vigil->idle, on_idle);
}
