/* Whose code is running. The functions that stand in for the C library's are given no context, so
 * the probe's files keep their state in statics. */
#ifndef PROBE_SIDE_H
#define PROBE_SIDE_H

#include "worker/stand_in.h"

/* It is false in every thread that the game starts. */
extern _Thread_local bool in_host;

#endif
