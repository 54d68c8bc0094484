/* A program's man page and its bash completion, made from the options table. */
#ifndef OPTIONS_MANUAL_H
#define OPTIONS_MANUAL_H

#include "options.h"

void manual_for_program(struct buffer *out, const struct program *program);
void completion_for_program(struct buffer *out, const struct program *program);

#endif
