/* What the worker asks of retick-bridge.so, in place of retick_game(). */
#ifndef BRIDGE_ENTRY_H
#define BRIDGE_ENTRY_H

#include <retick/game.h>

#include "core/error.h"

#define BRIDGE_FILE "retick-bridge.so"

/* Starts the program, which lives as long as this process. If it dies first, this process dies in
 * the same way, so that the supervisor sees what it would see of a module. */
typedef const rtk_game *bridge_entry(const char *program, struct error *error);
RTK_EXPORT bridge_entry retick_bridge;

#endif
