/* For the functions that a worker exports in place of the C library's, and that a game therefore
 * calls. They are given no context, so their files keep their state in statics. */
#ifndef WORKER_STAND_IN_H
#define WORKER_STAND_IN_H

#include <retick/game.h>

#include "os/libraries.h"

#define STAND_IN RTK_EXPORT

/* The function that a stand-in hides: REAL(time)(NULL) */
#define REAL(name) REAL_OF_TYPE(#name, __typeof__(&(name)))
#define REAL_OF_TYPE(symbol, type)                        \
    __extension__({                                       \
        static void *_Atomic found;                       \
        void *real_function = found;                      \
        if (!real_function)                               \
            found = real_function = library_next(symbol); \
        (type) real_function;                             \
    })

enum machine_use {
    USES_CLOCK,
    USES_SLEEP,
    USES_ENTROPY,
};

/* If set, it hears of each call of a stand-in for a clock, a sleep or entropy. */
extern void (*stand_in_observer)(enum machine_use use, const char *function);

#endif
