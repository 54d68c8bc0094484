/* In place of web.c, in a build without libwebsockets. */
#include "web.h"

struct web *web_open(uint16_t port, const char *page, struct web_handler handler,
                     struct error *error)
{
    (void)port;
    (void)page;
    (void)handler;
    error_set(error, VERDICT_ERROR,
              "this retick was built without its web server: install libwebsockets, and build it "
              "with -Dplay=enabled");
    return NULL;
}

void web_close(struct web *web)
{
    (void)web;
}

const char *web_address(const struct web *web)
{
    (void)web;
    return NULL;
}

void web_offer(struct web *web)
{
    (void)web;
}

void web_wait(struct web *web, double seconds)
{
    (void)web;
    (void)seconds;
}
