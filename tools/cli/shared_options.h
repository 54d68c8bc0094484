/* Options that many commands take, and what they are read into. */
#ifndef CLI_SHARED_OPTIONS_H
#define CLI_SHARED_OPTIONS_H

#include "options/options.h"
#include "os/program_file.h"
#include "replay/suite/suite.h"

/* --runner, --worker, --timeout, --game-output and --set, for commands that run a game. */
extern const struct option_spec running_options[];

/* --only, --ignore and --tolerance, for commands that compare. */
extern const struct option_spec comparing_options[];

/* In a command whose first operand is GAME. */
#define GAME_COMMAND_OPTION                                                                  \
    {                                                                                        \
        .name = "game-command", .argument = "'COMMAND'", .stands_for = "",                   \
        .prefix = COMMAND_PREFIX,                                                            \
        .help = "In place of GAME: the shell command that starts a game which is a program." \
    }

/* Two rows of a table. */
#define GAME_OPTION                                                                               \
    {.name = "game",                                                                              \
     .argument = "MODULE",                                                                        \
     .repeats = true,                                                                             \
     .help =                                                                                      \
         "Run this module or program for the traces of its game, instead of the installed one."}, \
    {                                                                                             \
        .name = "game-command", .argument = "'COMMAND'", .repeats = true, .stands_for = "game",   \
        .prefix = COMMAND_PREFIX,                                                                 \
        .help = "The same, for a program that this shell command starts."                         \
    }

#define OUTPUT_TRACE_OPTION                                                     \
    {                                                                           \
        .name = "output", .letter = 'o', .argument = "TRACE", .required = true, \
        .help = "The trace to write."                                           \
    }

#define SPLIT_OPTION                                                                              \
    {                                                                                             \
        .name = "split", .help = "Run a long trace in parts at once, each from a keyframe. This " \
                                 "trusts save() to leave nothing out."                            \
    }
#define RESYNC_OPTION                                                                             \
    {                                                                                             \
        .name = "resync", .help = "With --baseline: start each frame from the baseline's state, " \
                                  "and pass over what differs by rounding only."                  \
    }

#define SOMETIMES_OPTION                                              \
    {                                                                 \
        .name = "sometimes", .argument = "'SQL'", .repeats = true,    \
        .help = "A query that must give a row in at least one trace." \
    }

#define NEVER_OPTION                                                                 \
    {                                                                                \
        .name = "never", .argument = "'SQL'", .repeats = true,                       \
        .help = "A query that must give no row. 'GAME: SQL' is for that game alone." \
    }

#define FIRST_OPTION                                                                          \
    {                                                                                         \
        .name = "first", .help = "Stop each trace within 256 frames of its first difference." \
    }

#define JOBS_OPTION                                                                               \
    {                                                                                             \
        .name = "jobs", .letter = 'j', .argument = "N",                                           \
        .help =                                                                                   \
            "Run this many games at a time. By default one for each core, or one under a runner." \
    }

bool read_jobs(const struct arguments *arguments, unsigned *jobs, struct error *error);

#define HTML_OPTION                                                               \
    {                                                                             \
        .name = "html", .argument = "FILE",                                       \
        .help = "Also write a page that plays what differs, as retick view does." \
    }

/* The launch borrows from the arguments, and has no module yet. */
bool read_launch(const struct arguments *arguments, struct launch *launch, struct error *error);

/* For a command that runs a game many times: makes the launch quiet, unless --game-output is given.
 * read_traces() does so itself for a folder, or for several traces. */
void keep_output_away(const struct arguments *arguments, struct launch *launch);

void read_assignments(const struct arguments *arguments, struct texts *assignments);
bool read_rules(const struct arguments *arguments, struct rules *rules, struct error *error);

/* Each value of an option such as --game. */
bool read_modules(const struct arguments *arguments, const char *option, struct launch launch,
                  struct modules *modules, struct error *error);

/* All of the above, with the operands for its traces. Free it whether this succeeds or not. */
bool read_suite(const struct arguments *arguments, struct suite *suite, struct error *error);

/* The same, but for the modules. */
bool read_traces(const struct arguments *arguments, struct suite *suite, struct error *error);

/* The same, for a command whose one operand must be one trace. */
bool read_suite_of_one(const struct arguments *arguments, struct suite *suite, struct error *error);

/* For a command that takes one trace, with a message that names it. */
struct trace *open_operand(const char *path, struct error *error);

/* From --baseline, which --resync needs. */
bool read_baseline(const struct arguments *arguments, const struct suite *suite,
                   struct modules *baseline, struct error *error);

/* From --never and --sometimes. */
void read_query_rules(const struct arguments *arguments, struct query_rules *rules);

#endif
