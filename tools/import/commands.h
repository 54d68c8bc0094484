/* The commands of retick-import. */
#ifndef IMPORT_COMMANDS_H
#define IMPORT_COMMANDS_H

#include "options/options.h"

extern const struct command log_command;

/* These need assimp. */
extern const struct command map_command;
extern const struct command check_command;
extern const struct command clips_command;

#endif
