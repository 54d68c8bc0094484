/* Finds the worker and the installed games from where this program is: beside it in a build folder,
 * or in the library folder of the same prefix. Paths are the caller's to free. */
#ifndef SESSION_INSTALLATION_H
#define SESSION_INSTALLATION_H

#include "core/memory.h"

/* A file among those that come with this program. */
char *installed_file(const char *name);
char *installed_worker(void);

/* The retick-probe that lies beside a worker; for NULL, beside the installed one. */
char *probe_for(const char *worker);

/* Adds their names, in order. */
void installed_games(struct texts *names);

/* The module of an installed game, or NULL. A name is never taken for a path: it may come out of a
 * trace. */
char *installed_module(const char *name, struct error *error);

/* For what a user typed: an installed game's name, the path of a module or of a program, or a
 * command as os/program_file.h writes one. */
char *find_module(const char *game, struct error *error);

#endif
