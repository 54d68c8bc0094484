/* Hints for the few loops that most of retick's own time is spent in. */
#ifndef CORE_VECTORS_H
#define CORE_VECTORS_H

#include <stdint.h>
#include <string.h>

/* Compiles a function twice. The loader takes the one for AVX2 if the processor has that. The
 * function must be static, or gcc exports it. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

/* For a function that is only fast where some argument is a constant. */
#define SPECIALIZED static inline __attribute__((always_inline))

/* The compiler's own hint is one to read, unless it may count on a newer processor than ours does.
 * Older ones take this for no operation. */
static inline void prefetch_to_write(const uint8_t *line)
{
#ifdef __x86_64__
    __asm__("prefetchw %0" : : "m"(*line));
#else
    __builtin_prefetch(line, 1);
#endif
}

/* For a few bytes, where a call of memcpy would cost more than the copy. Two moves of a fixed size
 * that overlap cover any size up to twice theirs. */
SPECIALIZED void copy_ends(uint8_t *to, const uint8_t *from, size_t size, size_t move)
{
    memcpy(to, from, move);
    memcpy(to + size - move, from + size - move, move);
}

#endif
