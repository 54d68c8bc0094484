/* The text of --help, made from the options table. */
#ifndef OPTIONS_HELP_H
#define OPTIONS_HELP_H

#include "options.h"

void help_for_program(struct buffer *out, const struct program *program);
void help_for_command(struct buffer *out, const struct program *program,
                      const struct command *command);

#endif
