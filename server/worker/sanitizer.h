/* A module that was built with AddressSanitizer runs only in a process that began with its runtime.
 */
#ifndef WORKER_SANITIZER_H
#define WORKER_SANITIZER_H

#include "mailbox.h"

/* Before the module is loaded. If it names a runtime that this process lacks, the worker starts
 * over with that. False if it cannot; the error then gives the option that runs the module. */
bool sanitizer_provide(struct mailbox *mailbox, int module, char **argv, struct error *error);

/* Adds that option to the loader's complaint, if it is about a sanitizer. */
void sanitizer_advise(struct error *error);

#endif
