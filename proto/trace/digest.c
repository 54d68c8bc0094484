#include "digest.h"

#include <xxhash.h>

#ifdef HAVE_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

uint64_t digest_bytes(uint64_t earlier, const void *data, size_t size)
{
    return XXH3_64bits_withSeed(data, size, earlier);
}
