/* Whose code is running. The functions that stand in for the C library's are given no context, so
 * the probe's files keep their state in statics. */
#ifndef PROBE_SIDE_H
#define PROBE_SIDE_H

#include <retick/game.h>

/* For a function that replaces the C library's. */
#define STAND_IN RTK_EXPORT

/* It is false in every thread that the game starts. */
extern _Thread_local bool in_host;

#endif
