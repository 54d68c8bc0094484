/* Shows a daemon's session in the live page. It only asks the daemon where the session's trace is,
 * and then follows that file: so it cannot disturb the session, and is about a second behind it. */
#ifndef PLAY_WATCH_H
#define PLAY_WATCH_H

#include "screen.h"

/* `session` is an id or a name. `socket` may be NULL, for the default. Returns once it is stopped,
 * or the page asks it to finish. */
bool watch_session(const char *session, const char *socket, const struct screen_options *options,
                   struct error *error);

#endif
