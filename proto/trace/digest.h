/* XXH3, with the widest vector instructions that this machine has. */
#ifndef TRACE_DIGEST_H
#define TRACE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* Goes on from an earlier digest, or from 0. */
uint64_t digest_bytes(uint64_t earlier, const void *data, size_t size);

#endif
