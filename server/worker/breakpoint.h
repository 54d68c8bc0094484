/* Where a debugger gets hold of a worker. Both names are exported, so that they outlast strip. */
#ifndef WORKER_BREAKPOINT_H
#define WORKER_BREAKPOINT_H

#include <retick/game.h>

/* The game's callback that is about to be called; the one after it in the same frame; and the place
 * where run() goes on. Each may be NULL. */
extern RTK_EXPORT void (*volatile retick_callbacks[3])(void);

/* Does nothing. A debugger stops here, and reads the above. */
RTK_EXPORT void retick_breakpoint(void);

#endif
