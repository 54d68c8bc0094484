/* What the commands that record a live session have in common. */
#ifndef CLI_SESSION_OPTIONS_H
#define CLI_SESSION_OPTIONS_H

#include "options/options.h"
#include "playback/live_session.h"
#include "replay/suite/config.h"

#define FROM_OPTION                                                                               \
    {                                                                                             \
        .name = "from", .argument = "TRACE[@FRAME]",                                              \
        .help = "Begin with another trace's frames, up to its end or that frame, and go on from " \
                "there with its seed, settings and pilot."                                        \
    }

#define FORCE_OPTION                                                 \
    {                                                                \
        .name = "force", .help = "Replace the trace if it is there." \
    }

/* It must stay where it is. */
struct session_start {
    struct live_session_options options;
    struct origin origin; /* without a trace, for a new session */

    /* What those borrow. */
    char *module;
    struct texts assignments;
    struct trace *from;
    struct config config;
};

/* From the operand and whichever of record's options the command has. It starts zeroed; free it
 * whether this succeeds or not. */
bool read_session_start(const struct arguments *arguments, struct session_start *start,
                        struct error *error);
void session_start_free(struct session_start *start);

/* Says why a session left no trace, and returns what its command should. */
int print_unwritten(const struct arguments *arguments, struct outcome *outcome,
                    struct error *error);

#endif
