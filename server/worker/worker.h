/* A worker: loads one game, and does as its supervisor says. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include "wire/wire.h"

/* For a worker that comes between the host and the game. Either may be NULL. */
struct worker_hooks {
    void (*before_loading)(struct wire *wire);
    void (*after_loading)(rtk_game *game); /* it may replace the callbacks */
};

/* The whole of a main(). The one argument is the module. */
int worker_main(const struct worker_hooks *hooks, int argc, char **argv);

#endif
