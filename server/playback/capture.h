/* Keeps all that a game publishes in a run, so that it can be read again as a full trace. That lies
 * in $TMPDIR without a name: it is gone once it is closed, or this process ends. */
#ifndef PLAYBACK_CAPTURE_H
#define PLAYBACK_CAPTURE_H

#include "recorder.h"
#include "session/session.h"

/* Zeroed is closed. A frame source fills it. */
struct capture {
    struct recorder recorder;
    bool *kept; /* for each of the session's channels; NULL for all */
    struct rows *rows;
    uint64_t first; /* the session's frame as it was opened, which becomes the trace's frame 0 */
};

/* Says whether a channel's rows are wanted. */
struct capture_filter {
    bool (*wants)(const void *context, const struct channel *channel);
    const void *context;
};

/* With a filter, which may be NULL, the other channels are empty; and so are the pilot's if there
 * is none, where otherwise they would be missing. */
bool capture_open(struct capture *capture, const struct session *session,
                  const struct capture_filter *filter, struct error *error);
bool capture_add(struct capture *capture, const struct session *session, struct error *error);

/* Closes it, and returns the trace, which messages will call by that name; or NULL. */
struct trace *capture_finish(struct capture *capture, const struct session *session,
                             const char *name, struct error *error);
void capture_close(struct capture *capture);

#endif
