#include "terminal.h"

#include <stdio.h>
#include <unistd.h>

#include "os/clock.h"
#include "text/message.h"

#define PROGRESS_DELAY 0.5
#define PROGRESS_INTERVAL 0.1
#define PROGRESS_WIDTH 40
#define LONGEST_PROGRESS_LINE 79
#define LOG_INTERVAL 60

/* There is one terminal, so there is one bar. */
static struct {
    double next_draw;
    bool drawn;
} bar;

static bool is_terminal(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

struct report_style terminal_style(void)
{
    const char *no_color = getenv("NO_COLOR");
    return (struct report_style){.color = is_terminal(STDOUT_FILENO) && !(no_color && *no_color)};
}

static bool is_due(double delay, double interval)
{
    double now = clock_seconds();
    if (bar.next_draw == 0)
        bar.next_draw = now + delay;
    if (now < bar.next_draw)
        return false;

    bar.next_draw = now + interval;
    return true;
}

void progress_tell(const char *line)
{
    if (!is_terminal(STDERR_FILENO)) {
        if (is_due(LOG_INTERVAL, LOG_INTERVAL))
            print_message("retick: %s", line);
    } else if (is_due(PROGRESS_DELAY, PROGRESS_INTERVAL)) {
        fprintf(stderr, "%.*s\x1b[K\r", LONGEST_PROGRESS_LINE, line);
        bar.drawn = true;
    }
}

void progress_show(double share)
{
    if (!is_due(PROGRESS_DELAY, PROGRESS_INTERVAL) || !is_terminal(STDERR_FILENO))
        return;

    char cells[PROGRESS_WIDTH + 1] = {0};
    for (int i = 0; i < PROGRESS_WIDTH; i++)
        cells[i] = i < share * PROGRESS_WIDTH ? '#' : '.';
    fprintf(stderr, "[%s] %3.0f%%\r", cells, share * 100);
    bar.drawn = true;
}

void progress_hide(void)
{
    if (bar.drawn)
        fputs("\x1b[K", stderr);
    bar.drawn = false;
}

void output_begin(struct output *output, const struct arguments *arguments)
{
    progress_hide();
    *output = (struct output){.json.out = &output->text, .is_json = arguments->json};
    if (output->is_json)
        write_object(&output->json, NULL);
}

void output_end(struct output *output)
{
    if (output->is_json) {
        write_end(&output->json);
        buffer_add_char(&output->text, '\n');
    }
    print_result(&output->text);
    buffer_free(&output->text);
    fflush(stdout);
}

int print_results(const struct arguments *arguments, struct report_style style,
                  const struct results *results)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_results(&output.json, results);
    else
        report_results(&output.text, style, results);
    output_end(&output);

    if (results->message)
        print_message("retick: %s", results->message);
    return verdict_exit_code(results_verdict(results));
}

int mention_flaw(const struct trace *trace)
{
    if (trace->whole)
        return EXIT_SUCCESS;

    print_message("retick: %s: %s: %s", trace->path, verdict_name(trace->flaw.verdict),
                  trace->flaw.message);
    return trace->flaw.verdict == VERDICT_TRUNCATED ? EXIT_SUCCESS
                                                    : verdict_exit_code(trace->flaw.verdict);
}
