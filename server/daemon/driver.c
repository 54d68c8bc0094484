#include "driver.h"

#include <assert.h>
#include <math.h>

#include "os/clock.h"

#define MOST_IN_FLIGHT 1024

/* A session that falls further behind than this, in seconds, does not catch up on all of it. */
#define LONGEST_LAG 1.0

#define SHORTEST_DELAY 0.001

void driver_run(struct driver *driver, struct session *session, double speed)
{
    link_hurry(&session->link, false);
    driver->running = true;
    driver->speed = speed;
    driver->start_time = clock_seconds();
    driver->start_frame = session->frame.number;
}

static double frame_rate(const struct driver *driver, const struct session *session)
{
    return session->header.schema.frames_per_second * driver->speed;
}

/* Every deadline is counted from the start, so that a timer's lateness never adds up. */
static double deadline(const struct driver *driver, const struct session *session, uint64_t frame)
{
    return driver->start_time + (double)(frame - driver->start_frame) / frame_rate(driver, session);
}

static uint64_t last_frame_due(struct driver *driver, const struct session *session)
{
    if (!driver->running)
        return driver->goal;
    if (driver->speed == 0)
        return MAX_FRAME;

    double now = clock_seconds();
    double lag = now - deadline(driver, session, session->frame.number + 1);
    if (lag > LONGEST_LAG)
        driver->start_time += lag - LONGEST_LAG;

    double frames = (now - driver->start_time) * frame_rate(driver, session);
    return driver->start_frame + (uint64_t)fmin(frames, (double)MAX_FRAME);
}

/* A frame with new inputs cannot be taken back, nor can any while it is in flight. */
static uint64_t window(const struct driver *driver, const struct session *session)
{
    bool alone = session->frame.number < session->last_given ||
                 (driver->sequence &&
                  session->submitted - driver->sequence_start < driver->sequence->length);
    return alone || (driver->one_by_one && !driver->running) ? 1 : MOST_IN_FLIGHT;
}

static void submit_frame(const struct driver *driver, struct live_session *live)
{
    struct session *session = live->session;
    const struct schema *schema = &session->header.schema;
    struct error error;
    bool applied = !driver->sequence ||
                   sequence_apply(driver->sequence, session->submitted - driver->sequence_start,
                                  live->inputs, schema, &error);
    assert(applied);
    session_submit(session, inputs_take(live->inputs), schema->pilot);
}

void driver_submit(struct driver *driver, struct live_session *live, uint64_t limit)
{
    struct session *session = live->session;
    uint64_t due = last_frame_due(driver, session);
    if (due > limit)
        due = limit;
    if (session->submitted > due && frames_in_flight(session) > 0)
        session_withdraw(session);
    if (session->submitted >= due || frames_in_flight(session) > window(driver, session) / 2)
        return;

    while (session->submitted < due && frames_in_flight(session) < window(driver, session))
        submit_frame(driver, live);
    link_flush(&session->link);
}

double driver_delay(const struct driver *driver, const struct session *session)
{
    if (!driver->running || driver->speed == 0 || frames_in_flight(session) > 0)
        return 0;
    return fmax(deadline(driver, session, session->submitted + 1) - clock_seconds(),
                SHORTEST_DELAY);
}
