/* Tells a game that is a program from one that is a module. Both are named by one text: a path, or
 * this prefix and a shell command. */
#ifndef OS_PROGRAM_FILE_H
#define OS_PROGRAM_FILE_H

#include <stdbool.h>

#define COMMAND_PREFIX "command:"

/* In the environment: the seed of a program's hash tables, in decimal. Without it, 0. */
#define HASH_SEED_VARIABLE "RETICK_HASH_SEED"

/* What follows the prefix, or NULL for a path. */
const char *program_command(const char *game);

/* True for a command, for an executable, and for a file that is no ELF file and not called *.so. */
bool is_program(const char *game);

/* True for a file that begins with #!. */
bool is_script(const char *path);

#endif
