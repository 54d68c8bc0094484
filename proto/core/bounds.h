/* The limits on what a game declares and a trace holds. docs/limits.md lists them for users. */
#ifndef CORE_BOUNDS_H
#define CORE_BOUNDS_H

#include <stdint.h>

enum {
    MAX_NAME_LENGTH = 63,
    MAX_TEXT_LENGTH = 64 * 1024, /* of a setting, a summary, a list of labels */
    MAX_PATH_LENGTH = 512,       /* of a field path or a pattern */
    MAX_SETTINGS = 256,
    MAX_CHANNELS = 256,
    MAX_FIELDS = 1024, /* in a channel */
    MAX_KEYS = 4,      /* fields in a channel's key */
    MAX_LABELS = 4096, /* of a field */
    MAX_ROWS = 1 << 24,
    MAX_ROW_BYTES = 16 << 20,
    MAX_FRAME_BYTES = 64 << 20, /* published in one frame, over all channels */
    MAX_SNAPSHOT_BYTES = 128 << 20,
    MAX_FILE_BYTES = 1 << 30,      /* of a file setting */
    MAX_EMBEDDED_BYTES = 16 << 20, /* a larger one is recorded by its digest alone */
};

/* Frame numbers stay exact in JSON. */
#define MAX_FRAME (UINT64_C(1) << 53)

#endif
