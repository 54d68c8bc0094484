/* Gives a game that has run() a create() and a step(), so that no other code need know the
 * difference. Each goes on with run() until it next yields. The game's state is NULL. */
#ifndef HOST_OWN_LOOP_H
#define HOST_OWN_LOOP_H

#include <retick/game.h>

void *own_loop_create(rtk_host *services);
void own_loop_step(void *game, rtk_host *services);

/* The service that rtk_host calls yield(). */
void own_loop_yield(rtk_host *services);

#endif
