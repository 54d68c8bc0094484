/* A line for the user, on stderr. It is for a program's main, and for its commands. */
#ifndef TEXT_MESSAGE_H
#define TEXT_MESSAGE_H

#include "core/error.h"

/* As print_plain() writes it. */
PRINTF_LIKE(1) void print_message(const char *format, ...);

/* With the last lines of the game, if it has them. */
void print_error(const char *program, const struct error *error);

#endif
