#include "busy_poll.h"

#include "os/clock.h"

#define SOON 200e-6
#define HURRIED_STREAK 16

void busy_poll_init(struct busy_poll *busy_poll, uv_loop_t *loop)
{
    uv_idle_init(loop, &busy_poll->idle);
    busy_poll->idle.data = busy_poll;
}

/* While an idle handle is active, the loop looks at its sockets without waiting. */
static void on_idle(uv_idle_t *idle)
{
    struct busy_poll *busy_poll = idle->data;
    if (!spin_on(&busy_poll->spin))
        uv_idle_stop(idle);
}

void busy_poll_note_event(struct busy_poll *busy_poll)
{
    double now = clock_seconds();
    if (now - busy_poll->last_event > SOON)
        busy_poll->streak = 0;
    else if (busy_poll->streak < HURRIED_STREAK)
        busy_poll->streak++;
    busy_poll->last_event = now;
    uv_idle_stop(&busy_poll->idle);
}

bool busy_poll_is_hurried(const struct busy_poll *busy_poll)
{
    return busy_poll->streak == HURRIED_STREAK;
}

void busy_poll_keep(struct busy_poll *busy_poll)
{
    if (busy_poll_is_hurried(busy_poll) && spin_start(&busy_poll->spin))
        uv_idle_start(&busy_poll->idle, on_idle);
}
