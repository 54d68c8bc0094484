/* Writes a live game's frames to a trace, and sees to it that they reach the file within a second.
 */
#ifndef PLAYBACK_RECORDER_H
#define PLAYBACK_RECORDER_H

#include "session/settings.h"
#include "trace/writer.h"

/* Where a trace goes, and what it holds. */
struct destination {
    const char *path;
    bool replace;
    bool lean;
    uint64_t keyframe_interval; /* 0 for none. A lean trace has none */
    uint64_t digest_interval;   /* of a lean trace, as in its header */
};

/* Zeroed is closed. */
struct recorder {
    struct writer *writer;
    bool live;      /* frames must not wait long. If not, the same run gives the same bytes */
    double waiting; /* since when a frame has been unwritten */
};

/* Completes the header for this destination, and writes it with the files that it embeds. The trace
 * keeps a hidden name until recorder_go_live() or writer_publish(). With no settings, the files are
 * the caller's to add. */
bool recorder_open(struct recorder *recorder, const struct destination *destination,
                   struct header *header, const struct settings *settings, struct error *error);

bool recorder_go_live(struct recorder *recorder, struct error *error);

/* The snapshot, which may be empty, was taken after the frame. If the frame ended the game with a
 * fault, it is unfinished. */
bool recorder_add(struct recorder *recorder, const struct frame *frame,
                  const struct buffer *snapshot, enum end end, struct error *error);

/* Call it a few times a second while no frames come. */
bool recorder_tick(struct recorder *recorder, struct error *error);

/* END_NONE is taken for END_STOPPED. The message is used only for a fault. */
bool recorder_end(struct recorder *recorder, enum end end, const char *message,
                  struct error *error);

void recorder_close(struct recorder *recorder);

#endif
