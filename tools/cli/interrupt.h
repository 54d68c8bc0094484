/* Lets a command finish in good order on Ctrl-C or SIGTERM. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <signal.h>

/* Returns the flag that such a signal sets from now on. A later one ends the process at once. */
const volatile sig_atomic_t *stop_on_signals(void);

#endif
