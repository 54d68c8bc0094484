/* What retick-web.so exports: the functions of web.h. */
#ifndef PLAY_WEB_SERVER_H
#define PLAY_WEB_SERVER_H

#include <retick/game.h>

#include "web.h"

struct web_server {
    struct web *(*open)(uint16_t port, const char *page, struct web_handler handler,
                        struct error *error);
    void (*close)(struct web *web);
    const char *(*address)(const struct web *web);
    void (*offer)(struct web *web);
    void (*wait)(struct web *web, double seconds);
};

RTK_EXPORT extern const struct web_server retick_web_server;

#endif
