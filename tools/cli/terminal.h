/* What the commands write: results on stdout, with color on a terminal, and a progress bar. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "options/options.h"
#include "replay/report/report.h"

struct report_style terminal_style(void);

/* Draws on stderr, if that is a terminal and the work has gone on for a moment. */
void progress_show(double share);

/* The same for work whose end is not known. Where stderr is a log, it gets a line a minute. */
void progress_tell(const char *line);

void progress_hide(void);

/* A command's result. It is JSON or text, as the user asked. */
struct output {
    struct buffer text;
    struct json_writer json; /* with an object open */
    bool is_json;
};

/* Takes the progress bar away. The output must stay where it is until it ends. */
void output_begin(struct output *output, const struct arguments *arguments);
void output_end(struct output *output);

/* Prints them, and returns the exit code. */
int print_results(const struct arguments *arguments, struct report_style style,
                  const struct results *results);

/* Tells on stderr that a trace is not whole. Returns the exit code of a command that has read what
 * there is of it: 0 unless it is damaged. */
int mention_flaw(const struct trace *trace);

#endif
