/* A copy of a run's state between two frames: its globals, and the blocks on its heap. */
#ifndef WHY_MEMORY_H
#define WHY_MEMORY_H

#include "build.h"
#include "os/mappings.h"

#define MOST_MEMORY_BYTES ((size_t)1 << 30)

/* A global, a function or a block. */
struct area {
    uint64_t start, size;
    const struct symbol *symbol; /* NULL for a block */
    uint64_t blank;              /* so many bytes at its end have never been touched */
    uint64_t site;               /* of a block: in the call that allocated it, or 0 */

    /* For a comparison to fill in. */
    struct area *partner; /* the same thing in the other run */
    bool is_entered;      /* an object begins with it */
    bool is_shifted;      /* something lies at another offset in it than in its partner */
};

/* Zeroed is empty. Reading into it again is faster than the first time. */
struct memory {
    struct build *build;
    struct placement placement;
    uint64_t state, step; /* as in the inventory */

    struct area *areas; /* every symbol of each image in turn, and then the blocks, by address */
    size_t area_count;
    size_t symbol_count;

    struct region {
        uint64_t start, size;
        uint64_t blank;
        size_t offset; /* in the two buffers */
    } * regions;
    size_t region_count;
    size_t size; /* of each of these */
    uint8_t *bytes;
    uint8_t *marks; /* a zeroed byte for each of those, for a comparison to use */

    struct mapping *mappings;
    size_t mapping_count;
};

bool memory_read(struct memory *memory, const struct run *run, struct error *error);
void memory_free(struct memory *memory);

/* The copy of those bytes, or NULL unless it has them all. */
const uint8_t *memory_at(const struct memory *memory, uint64_t address, uint64_t size);

/* The marks of what memory_at() gave. */
static inline uint8_t *memory_marks(const struct memory *memory, const uint8_t *bytes)
{
    return memory->marks + (bytes - memory->bytes);
}

/* 0 if it does not have that word. */
uint64_t memory_word(const struct memory *memory, uint64_t address);

/* The text at an address, cut short if it is long. NULL if it has none; else the caller's. */
char *memory_text(const struct memory *memory, uint64_t address);

/* The area that an address lies in, or just past; or NULL. */
struct area *memory_area_at(const struct memory *memory, uint64_t address);

/* NULL if the process has nothing there, so that the number is no address. */
const struct mapping *memory_mapping_at(const struct memory *memory, uint64_t address);

/* The last of some sorted items that starts at or before an address, or NULL. Each begins with its
 * start. */
void *last_up_to(const void *items, size_t count, size_t size, uint64_t address);

/* Sorts such items. */
int compare_starts(const void *first, const void *second);

#endif
