/* A build id says whether two sessions ran the same code. It is a digest of the module, of the
 * libraries that it loaded, and of what it says it depends on; never of a path or a time. */
#ifndef SESSION_BUILD_ID_H
#define SESSION_BUILD_ID_H

#include <stddef.h>
#include <stdint.h>

/* Each goes on from an earlier id, or from 0. A block is one that os/loaded_code.h has read. A file
 * that cannot be read adds nothing. */
uint64_t build_id_add_block(uint64_t id, const void *block, size_t size);
uint64_t build_id_add_file(uint64_t id, const char *path);
uint64_t build_id_add_text(uint64_t id, const char *text);

#endif
