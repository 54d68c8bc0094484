/* Loads web_server.c, which is a module of its own, and passes calls on to it. Linked into retick,
 * its libraries would take several times as long to load as all the others, for every command. */
#include "web.h"

#include <dlfcn.h>

#include "session/installation.h"
#include "web_server.h"

static const struct web_server *server;

static bool load_server(struct error *error)
{
#ifdef HAVE_WEB_SERVER
    char *path = installed_file("retick-web.so");
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    server = module ? dlsym(module, "retick_web_server") : NULL;
    return server || fail(error, "cannot load the web server: %s", dlerror());
#else
    return fail(error, "this retick was built without its web server: install libwebsockets, and "
                       "build it with -Dplay=enabled");
#endif
}

struct web *web_open(uint16_t port, const char *page, struct web_handler handler,
                     struct error *error)
{
    return server || load_server(error) ? server->open(port, page, handler, error) : NULL;
}

void web_close(struct web *web)
{
    if (web)
        server->close(web);
}

const char *web_address(const struct web *web)
{
    return server->address(web);
}

void web_offer(struct web *web)
{
    server->offer(web);
}

void web_wait(struct web *web, double seconds)
{
    server->wait(web, seconds);
}
