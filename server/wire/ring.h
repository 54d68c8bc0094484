/* One end of a pipe in shared memory. It trusts nothing that the other end has written: whatever
 * the shared positions say, it stays within the ring. */
#ifndef WIRE_RING_H
#define WIRE_RING_H

#include "core/vectors.h"
#include "wire.h"

/* More than most frames take, and well within the first cache. */
#define PREFETCH_BYTES 8192

/* A large ring lets the game run on while a chunk is compressed. But each page costs as much, when
 * it is first touched, as a frame of a small game. So only a long run gets all of it, and no clone
 * does. */
#define RING_FIRST_BYTES (1 << 20)
#define RING_GROWS_AT (4 << 20)
_Static_assert(RING_GROWS_AT % WIRE_REPLY_BYTES == 0, "both sizes wrap there");

struct ring {
    _Atomic uint64_t *own;
    _Atomic uint64_t *other;
    uint8_t *bytes;
    size_t size; /* a power of two */
    size_t room; /* what the size grows to */
    bool writes;
    uint64_t position;
    size_t usable;       /* as of the last look at the other end */
    uint64_t prefetched; /* the position up to which */
};

static inline size_t ring_size_at(size_t room, uint64_t position)
{
    return position < RING_GROWS_AT && room > RING_FIRST_BYTES ? RING_FIRST_BYTES : room;
}

static inline size_t reply_room(const struct wire *wire)
{
    return wire->replies_grow ? WIRE_REPLY_BYTES : RING_FIRST_BYTES;
}

static inline struct ring ring_reader(struct ring_positions *shared, uint8_t *bytes, size_t room)
{
    return (struct ring){&shared->read, &shared->written, bytes, ring_size_at(room, 0),
                         room,          .writes = false};
}

static inline struct ring ring_writer(struct ring_positions *shared, uint8_t *bytes, size_t room)
{
    return (struct ring){&shared->written,      &shared->read, bytes,
                         ring_size_at(room, 0), room,          .writes = true};
}

/* Looks at the other end, and returns the bytes that can be read or written now. */
static inline size_t ring_look(struct ring *ring)
{
    uint64_t other = atomic_load(ring->other);
    uint64_t end = other + (ring->writes ? ring_size_at(ring->room, other) : 0);
    ring->size = ring_size_at(ring->room, ring->position);
    ring->usable = end - ring->position <= ring->room ? end - ring->position : 0;

    /* So that there is another look where the size changes. */
    if (ring->size < ring->room && ring->usable > RING_GROWS_AT - ring->position)
        ring->usable = RING_GROWS_AT - ring->position;
    return ring->usable;
}

static inline uint8_t *ring_next(const struct ring *ring)
{
    return ring->bytes + (ring->position & (ring->size - 1));
}

/* How many bytes are known to be usable in one piece, from ring_next() on. */
static inline size_t ring_piece(const struct ring *ring)
{
    size_t before_wrap = ring->size - (ring->position & (ring->size - 1));
    return ring->usable < before_wrap ? ring->usable : before_wrap;
}

/* Moves past that many of them, which must be there, and returns them. */
static inline uint8_t *ring_take(struct ring *ring, size_t size)
{
    uint8_t *at = ring_next(ring);
    ring->position += size;
    ring->usable -= size;
    return at;
}

/* Moves past that many, or as many as there are, and returns how many. */
static inline size_t ring_claim(struct ring *ring, size_t size)
{
    if (size > ring_piece(ring))
        size = ring_piece(ring);
    ring_take(ring, size);
    return size;
}

/* These move as much as they can without waiting, and return how much that was. */
static inline size_t ring_write(struct ring *ring, const void *data, size_t size)
{
    size_t done = 0;
    while (done < size && (ring->usable || ring_look(ring))) {
        uint8_t *at = ring_next(ring);
        size_t piece = ring_claim(ring, size - done);
        memcpy(at, (const uint8_t *)data + done, piece);
        done += piece;
    }
    return done;
}

static inline size_t ring_read(struct ring *ring, void *data, size_t size)
{
    size_t done = 0;
    while (done < size && (ring->usable || ring_look(ring))) {
        const uint8_t *at = ring_next(ring);
        size_t piece = ring_claim(ring, size - done);
        memcpy((uint8_t *)data + done, at, piece);
        done += piece;
    }
    return done;
}

/* Lines of the ring are in the cache of the other end's core. Fetched as they are needed, they
 * would come one after another. This asks for those up to that far ahead of this end. */
static inline void ring_prefetch(struct ring *ring, size_t ahead, bool to_write)
{
    size_t piece = ring_piece(ring);
    size_t end = ahead < piece ? ahead : piece;
    size_t at = ring->prefetched > ring->position ? ring->prefetched - ring->position : 0;
    for (const uint8_t *next = ring_next(ring); at < end; at += CACHE_LINE) {
        if (to_write)
            prefetch_to_write(next + at);
        else
            __builtin_prefetch(next + at);
    }
    ring->prefetched = ring->position + at;
}

/* Lets the other end see what was written, or write over what was read. */
static inline void ring_commit(struct ring *ring)
{
    atomic_store_explicit(ring->own, ring->position, memory_order_release);
}

#endif
