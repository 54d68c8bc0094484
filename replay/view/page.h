/* The HTML file: the script and the style that are built in, verdicts, and replays. */
#ifndef VIEW_PAGE_H
#define VIEW_PAGE_H

#include "files/staged_file.h"
#include "page_model.h"
#include "replay/report/report.h"

enum {
    PAGE_LIMIT = 19 * 1000 * 1000, /* in bytes */
    MOST_VERDICT_BYTES = 4 * 1000 * 1000,
};

/* What the user asked for. It owns `options`, and borrows the rest. */
struct page_request {
    const char *path;
    bool has_frames;
    struct range frames; /* the window at the full rate */

    /* So that the page can say how to get other frames. */
    const char *command; /* "verify" */
    char *options;       /* as typed in a shell. They end with the one that takes the page's name */
};

static inline void page_request_free(struct page_request *request)
{
    free(request->options);
}

struct page {
    const struct page_request *request;
    struct staged_file file;
    struct buffer text;
};

/* Replaces any file at the path but a trace, and only once the page is finished. On failure there
 * is nothing to close. */
bool page_open(struct page *page, const struct page_request *request, struct error *error);

/* What is left for replays. */
size_t page_room(const struct page *page);

/* Comes first. An outcome that was not judged only says which trace it is about. */
void page_add_verdicts(struct page *page, const struct results *results, struct report_style style,
                       bool judged);

/* The replay for one of those outcomes, in at most `room` bytes. It is of the job's trace, or with
 * `compare_inputs` of both traces of the job's suite. */
bool page_add_replay(struct page *page, size_t place, const struct page_model *model, size_t room,
                     struct coverage *coverage, struct error *error);

/* In its stead: why there is none. */
void page_add_excuse(struct page *page, size_t place, const char *reason);

bool page_finish(struct page *page, struct error *error);
void page_close(struct page *page);

#endif
