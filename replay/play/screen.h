/* The live page in its tabs: sends them pictures of the frame that is shown, and passes on what
 * they ask for. A tab gets a picture only once it has drawn all but the last, so a slow one skips
 * some and holds nothing up.
 *
 * A picture is a uint32_t size, that much JSON, and a block (view/block.h) of one frame. The JSON
 * is LiveStatus in page/types.d.ts. */
#ifndef PLAY_SCREEN_H
#define PLAY_SCREEN_H

#include <signal.h>

#include "bindings.h"
#include "request.h"

/* It borrows its pointers. */
struct screen_options {
    uint16_t port;                     /* 0 for any */
    const volatile sig_atomic_t *stop; /* once it is set, the work ends in good order */
    void (*announce)(const void *context, const char *address); /* once there is a frame to see */
    const void *context;
};

/* What the page says beside the frame. It borrows its texts. */
struct status {
    const char *trace;
    uint64_t last_frame;
    bool playing;
    double speed;
    bool pilot_drives;
    const char *end; /* how the run has ended, or NULL */
    const char *message;
};

struct screen_listener {
    void *context;

    /* False if the request makes no sense here, which ends the tab's connection. */
    bool (*hear)(void *context, struct request request);
    void (*lose_tab)(void *context); /* may be NULL */
};

struct screen;

struct screen *screen_open(const struct screen_options *options, struct screen_listener listener,
                           struct error *error);
void screen_close(struct screen *screen); /* takes NULL */

/* Before the first frame of each run. `bindings` is NULL for a run that can only be watched. */
void screen_introduce(struct screen *screen, const char *game, const struct schema *schema,
                      const struct bindings *bindings);

/* The frame's rows and the status must last until the next call; the status may change meanwhile.
 * Of a frame that is not complete, only the inputs are shown; and a zeroed one is not sent. */
void screen_show(struct screen *screen, struct frame frame, bool is_complete,
                 const struct status *status);

/* Serves the tabs, for that long at most. Requests are heard only within this. */
void screen_wait(struct screen *screen, double seconds);

#endif
