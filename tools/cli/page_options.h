/* What the commands that write a page have in common. */
#ifndef CLI_PAGE_OPTIONS_H
#define CLI_PAGE_OPTIONS_H

#include "options/options.h"
#include "replay/view/page.h"

#define PAGE_FRAMES_OPTION                                                                 \
    {                                                                                      \
        .name = "frames", .argument = "A..B",                                              \
        .help = "Keep every one of these frames in the page, and an overview of the rest." \
    }

/* `output` is the option that names the page; without it the request has no path. Free the request
 * whether this succeeds or not. */
bool read_page_request(const struct arguments *arguments, const char *command, const char *output,
                       struct page_request *request, struct error *error);

#endif
