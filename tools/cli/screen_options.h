/* What the commands that serve the live page have in common. */
#ifndef CLI_SCREEN_OPTIONS_H
#define CLI_SCREEN_OPTIONS_H

#include "options/options.h"
#include "replay/play/screen.h"

/* --port and --no-open. */
extern const struct option_spec serving_options[];

/* The page's address will be printed, and on a desktop opened. Ctrl-C will stop the work. The
 * options borrow the arguments. */
bool read_screen_options(const struct arguments *arguments, struct screen_options *options,
                         struct error *error);

#endif
