#include "index.h"

#include <zstd.h>

#include "core/memory.h"
#include "digest.h"
#include "files/read_at.h"

/* One of the sixteen that zstd sets aside for skippable frames. */
#define INDEX_MAGIC (ZSTD_MAGIC_SKIPPABLE_START + 2)

/* A longer index is left out, and the trace is scanned. */
#define MAX_INDEX_BYTES (256 << 20)

struct opening {
    uint32_t magic;
    uint32_t size;
};

struct trailer {
    uint64_t counts[3]; /* files, chunks, keyframes */
    uint64_t offset;
    uint64_t end_size;
    uint64_t digest; /* of the frame, up to here */
};

void places_add(struct places *places, uint64_t number, uint64_t offset)
{
    *APPEND(places->items, places->count) = (struct place){number, offset};
}

const struct place *places_find(const struct places *places, uint64_t number)
{
    size_t low = 0;
    size_t high = places->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (places->items[middle].number <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &places->items[low - 1] : NULL;
}

void index_pack(struct buffer *out, const struct index *index, uint64_t offset, size_t end_size)
{
    const struct places *lists[] = {&index->files, &index->chunks, &index->keyframes};
    struct trailer trailer = {.offset = offset, .end_size = end_size};
    size_t size = sizeof trailer;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        trailer.counts[i] = lists[i]->count;
        size += lists[i]->count * sizeof(struct place);
    }
    if (sizeof(struct opening) + size > MAX_INDEX_BYTES)
        return;

    size_t start = out->size;
    buffer_add(out, &(struct opening){INDEX_MAGIC, (uint32_t)size}, sizeof(struct opening));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        buffer_add(out, lists[i]->items, lists[i]->count * sizeof(struct place));
    buffer_add(out, &trailer, offsetof(struct trailer, digest));

    trailer.digest = digest_bytes(0, out->data + start, out->size - start);
    buffer_add(out, &trailer.digest, sizeof trailer.digest);
}

static bool unpack_lists(struct index *index, const struct trailer *trailer, const uint8_t *at,
                         const uint8_t *end)
{
    struct places *lists[] = {&index->files, &index->chunks, &index->keyframes};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (trailer->counts[i] > (size_t)(end - at) / sizeof(struct place))
            return false;

        struct place previous = {0};
        for (uint64_t item = 0; item < trailer->counts[i]; item++, at += sizeof(struct place)) {
            struct place place;
            memcpy(&place, at, sizeof place);
            if ((item > 0 && place.number <= previous.number) || place.offset >= trailer->offset)
                return false;
            places_add(lists[i], place.number, place.offset);
            previous = place;
        }
    }
    return at == end;
}

bool index_read(struct index *index, int file, uint64_t end, uint64_t *end_size)
{
    struct trailer trailer;
    struct opening opening;
    if (end < sizeof opening + sizeof trailer ||
        read_at(file, end - sizeof trailer, &trailer, sizeof trailer) != sizeof trailer ||
        trailer.offset > end - sizeof opening - sizeof trailer)
        return false;

    uint64_t size = end - trailer.offset;
    if (read_at(file, trailer.offset, &opening, sizeof opening) != sizeof opening ||
        opening.magic != INDEX_MAGIC || opening.size != size - sizeof opening ||
        size > MAX_INDEX_BYTES)
        return false;

    uint8_t *frame = allocate(size, 1);
    bool good =
        read_at(file, trailer.offset, frame, size) == (int64_t)size &&
        digest_bytes(0, frame, size - sizeof trailer.digest) == trailer.digest &&
        unpack_lists(index, &trailer, frame + sizeof opening, frame + size - sizeof trailer);
    free(frame);

    *end_size = trailer.end_size;
    if (!good)
        index_free(index);
    return good;
}

void index_free(struct index *index)
{
    free(index->files.items);
    free(index->chunks.items);
    free(index->keyframes.items);
    *index = (struct index){0};
}
