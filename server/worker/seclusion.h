/* Keeps the worker's own descriptors and signal handling from the game, and from its children. */
#ifndef WORKER_SECLUSION_H
#define WORKER_SECLUSION_H

#include <stdbool.h>

/* Ctrl-C and its like reach the whole process group, but are for the supervisor to act on. From now
 * on they end the worker only if it sends them itself. */
void seclusion_begin(void);

/* Takes over a descriptor and returns its new number, out of the game's way. The game cannot close
 * it, and its children do not get it. */
int seclusion_keep(int file);
bool seclusion_keeps(int file);
void seclusion_close(int file);

/* While it is set, a fork() makes another worker, and not a child of the game's. */
void seclusion_set_cloning(bool cloning);

#endif
