/* A trace as it lies on disk: its framing, its index, and the recovery of one that is damaged. */
#include "fuzz.h"
#include "read_trace.h"

static void add_seed(const char *folder, const struct buffer *trace)
{
    fuzz_add_seed(folder, trace->data, trace->size);
}

void fuzz_make_seeds(const char *folder)
{
    for_small_traces(folder, add_seed);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    read_trace(data, size);
}
