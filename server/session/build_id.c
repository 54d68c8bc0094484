#include "build_id.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"
#include "files/read_at.h"
#include "trace/digest.h"

#define BLOCK_BYTES (64 * 1024)

uint64_t build_id_add_block(uint64_t id, const void *block, size_t size)
{
    return digest_bytes(id, block, size);
}

uint64_t build_id_add_file(uint64_t id, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return id;

    uint8_t *block = allocate(BLOCK_BYTES, 1);
    int64_t size;
    for (uint64_t offset = 0; (size = read_at(file, offset, block, BLOCK_BYTES)) > 0;
         offset += (uint64_t)size)
        id = digest_bytes(id, block, (size_t)size);

    free(block);
    close(file);
    return id;
}

uint64_t build_id_add_text(uint64_t id, const char *text)
{
    return digest_bytes(id, text, strlen(text));
}
