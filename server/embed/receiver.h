/* The writer process's work: it puts frames together from the stream, and records them. */
#ifndef EMBED_RECEIVER_H
#define EMBED_RECEIVER_H

#include "playback/recorder.h"

/* From frame 1 until the stream or the game ends; then it completes the trace. If the stream ends
 * within a step, that frame is recorded as a crash. `end` is that of frame 0. */
bool receive_frames(int socket, const struct schema *schema, enum end end,
                    struct recorder *recorder, struct error *error);

#endif
