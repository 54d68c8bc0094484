/* A made-up run whose every frame can be computed again from its number, and its trace. */
#ifndef TESTS_TRACE_SAMPLE_H
#define TESTS_TRACE_SAMPLE_H

#include "trace/cursor.h"

enum {
    SAMPLE_BODY,  /* keyed, with every type; keys come and go */
    SAMPLE_EVENT, /* no key, with bytes */
    SAMPLE_WALL,  /* held */
    SAMPLE_CHANNELS,
};

struct sample {
    uint64_t seed;
    uint32_t bodies; /* at most, in a frame */
    struct header header;
    struct table tables[SAMPLE_CHANNELS];
    struct rows rows[SAMPLE_CHANNELS];
    char path[64];
};

/* Writes frames 0 to last, with a keyframe and a chunk closed early now and then. */
void sample_write(struct sample *sample, uint64_t seed, uint32_t bodies, uint64_t last);

/* Whether the frame is read just as it was made. False if it differs, or is not read. */
bool sample_matches(struct sample *sample, struct cursor *cursor, uint64_t frame,
                    struct error *error);

void sample_free(struct sample *sample);

#endif
