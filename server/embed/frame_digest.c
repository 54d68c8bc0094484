#include "frame_digest.h"

#include "trace/digest.h"

uint64_t channel_digest(const struct channel *channel, const struct rows *rows)
{
    if (rows->count == 0)
        return 0;

    uint64_t digest = digest_bytes(0, rows->data, rows_size(channel, rows));
    return rows->blob_size ? digest_bytes(digest, rows->blob, rows->blob_size) : digest;
}

uint64_t frame_digest(const struct schema *schema, const struct frame *frame)
{
    uint64_t digests[MAX_CHANNELS];
    for (uint32_t i = 0; i < schema->declared_count; i++)
        digests[i] = channel_digest(&schema->channels[i], &frame->channels[i]);
    return digest_bytes(0, digests, schema->declared_count * sizeof *digests);
}
