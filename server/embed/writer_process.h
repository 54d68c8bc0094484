/* The process that writes an embedded game's trace. It takes the work of compressing off the main
 * loop, and completes the trace when the game's process ends, however that comes about. */
#ifndef EMBED_WRITER_PROCESS_H
#define EMBED_WRITER_PROCESS_H

#include "playback/recorder.h"

/* What the trace begins with. The writer process is forked, so it has its own copy of all this. */
struct writer_setup {
    struct destination destination;
    struct header *header;
    const struct settings *settings;
    const struct frame *first_frame;
    enum end end; /* of that frame */
};

/* Returns the socket to it once the trace is open, or -1. See stream.h for what follows. */
int writer_process_start(const struct writer_setup *setup, struct error *error);

/* Says that no more will come, waits until the trace is complete, and closes the socket. */
bool writer_process_finish(int socket, struct error *error);

#endif
