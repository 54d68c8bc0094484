/* A web server with one page, and WebSockets to it. It listens on 127.0.0.1 only, answers only at a
 * random path, checks Host and Origin, and serves no files. It runs within web_wait(). */
#ifndef PLAY_WEB_H
#define PLAY_WEB_H

#include "core/buffer.h"

enum {
    WEB_MOST_TABS = 8,
    WEB_LONGEST_MESSAGE = 256, /* from a tab, in bytes */
};

/* A tab is known by its place, below WEB_MOST_TABS. */
struct web_handler {
    void *context;
    void (*opened)(void *context, size_t tab);
    void (*closed)(void *context, size_t tab);

    /* False closes the tab's connection. */
    bool (*received)(void *context, size_t tab, const char *text, size_t size);

    /* After web_offer(), once the tab's last message has gone out: may add the next to `out`. */
    void (*compose)(void *context, size_t tab, struct buffer *out);
};

struct web;

/* Port 0 is any that is free. It borrows the page. */
struct web *web_open(uint16_t port, const char *page, struct web_handler handler,
                     struct error *error);
void web_close(struct web *web); /* takes NULL */

/* With the token. */
const char *web_address(const struct web *web);

/* There may be something to send to every tab. */
void web_offer(struct web *web);

/* Serves until something has happened, a signal has come or that time has passed. */
void web_wait(struct web *web, double seconds);

#endif
