/* The commands of retick. Each has a file that parses its options and prints; replay/ does the
 * work. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "options/options.h"

extern const struct command record_command;
extern const struct command play_command;
extern const struct command verify_command;
extern const struct command diff_command;
extern const struct command bless_command;
extern const struct command audit_command;
extern const struct command check_command;
extern const struct command why_command;
extern const struct command cover_command;
extern const struct command debug_command;
extern const struct command bisect_command;
extern const struct command explore_command;
extern const struct command shrink_command;
extern const struct command history_command;
extern const struct command merge_command;
extern const struct command info_command;
extern const struct command dump_command;
extern const struct command rows_command;
extern const struct command view_command;
extern const struct command sql_command;
extern const struct command call_command;
extern const struct command games_command;
extern const struct command fields_command;

#endif
