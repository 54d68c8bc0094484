/* Digests of one frame alone, for peers to compare. docs/desyncs.md defines them. */
#ifndef EMBED_FRAME_DIGEST_H
#define EMBED_FRAME_DIGEST_H

#include "core/rows.h"

uint64_t channel_digest(const struct channel *channel, const struct rows *rows);
uint64_t frame_digest(const struct schema *schema, const struct frame *frame);

#endif
