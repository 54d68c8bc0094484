/* Whose code is running. The functions that stand in for the C library's are given no context, so
 * the probe's files keep their state in statics. */
#ifndef PROBE_SIDE_H
#define PROBE_SIDE_H

#include "worker/stand_in.h"

/* Begins a stand-in that has the library's name only for the linker. So the library's headers
 * cannot rename it, as they do open() to open64(), nor define it themselves. */
#define STAND_IN_AS(type, name, parameters)                      \
    STAND_IN type stand_in_for_##name parameters __asm__(#name); \
    STAND_IN type stand_in_for_##name parameters

/* The function that such a one hides. */
#define REAL_AS(name) REAL_OF_TYPE(#name, __typeof__(&stand_in_for_##name))

/* It is false in every thread that the game starts. */
extern _Thread_local bool in_host;

#endif
