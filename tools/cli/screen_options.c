#include "screen_options.h"

#include <stdio.h>

#include "interrupt.h"
#include "os/desktop.h"
#include "terminal.h"

const struct option_spec serving_options[] = {
    {.name = "port",
     .argument = "N",
     .help = "Serve the live page at this port of 127.0.0.1. By default, at any that is free."},
    {.name = "no-open", .help = "Only print the live page's address, even on a desktop."},
    {0},
};

static void announce(const void *context, const char *address)
{
    const struct arguments *arguments = context;
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_text(&output.json, "address", address);
    else
        buffer_print(&output.text, "open %s (Ctrl-C ends this)\n", address);
    output_end(&output);
    fflush(stdout);

    if (!arguments->json && !option_given(arguments, "no-open"))
        desktop_open(address);
}

bool read_screen_options(const struct arguments *arguments, struct screen_options *options,
                         struct error *error)
{
    uint64_t port = 0;
    if (!option_natural(arguments, "port", 0, UINT16_MAX, &port, error))
        return false;
    *options = (struct screen_options){(uint16_t)port, stop_on_signals(), announce, arguments};
    return true;
}
