/* Hints for the few loops that most of retick's own time is spent in. */
#ifndef CORE_VECTORS_H
#define CORE_VECTORS_H

#include <stdint.h> /* for __GLIBC__ */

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

#endif
