/* The records of a trace. The input is plain msgpack, and each value in it is wrapped in a sound
 * zstd frame here, so that changes get past the checksums. */
#include <zstd.h>

#include "fuzz.h"
#include "pack/unpack.h"
#include "read_trace.h"

#define LARGEST_SEED (64 << 10)

static void add_seed(const char *folder, const struct buffer *trace)
{
    struct buffer records = {0};
    size_t size = ZSTD_decompress(buffer_extend(&records, LARGEST_SEED), LARGEST_SEED, trace->data,
                                  trace->size);
    if (!ZSTD_isError(size))
        fuzz_add_seed(folder, records.data, size);
    buffer_free(&records);
}

void fuzz_make_seeds(const char *folder)
{
    for_small_traces(folder, add_seed);
}

static void add_record(struct buffer *trace, ZSTD_CCtx *zstd, const uint8_t *data, size_t size)
{
    size_t room = ZSTD_compressBound(size);
    buffer_reserve(trace, room);
    size_t length = ZSTD_compress2(zstd, trace->data + trace->size, room, data, size);
    fuzz_require(!ZSTD_isError(length), "a record can be compressed");
    trace->size += length;
}

void fuzz_one(const uint8_t *data, size_t size)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, ZSTD_minCLevel());
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);

    struct buffer trace = {0};
    struct unpack_limits limits = {size, size};
    for (size_t at = 0, length; at < size; at += length) {
        if (unpack_measure(data + at, size - at, limits, &length) != MEASURE_WHOLE)
            length = size - at;
        add_record(&trace, zstd, data + at, length);
    }
    ZSTD_freeCCtx(zstd);

    read_trace(trace.data, trace.size);
    buffer_free(&trace);
}
