#include "web_server.h"

#include <libwebsockets.h>

#include "core/memory.h"

#define LOOPBACK "127.0.0.1"

enum {
    TOKEN_BYTES = 16,
    LONGEST_HEADER = 128, /* of those that are looked at */
    MOST_CONNECTIONS = 64,
    RESPONSE_HEAD_BYTES = 1024,
    CLOSE = -1, /* as a callback's result */
};

struct tab {
    struct lws *connection; /* NULL if the place is free */
    struct buffer incoming;
};

struct web {
    struct lws_context *context;
    lws_sorted_usec_list_t alarm;
    struct web_handler handler;
    const char *page;

    int port;
    char path[1 + 2 * TOKEN_BYTES + 1];
    char *address;

    struct tab tabs[WEB_MOST_TABS];
    struct buffer outgoing; /* after the room that libwebsockets wants before it */
};

/* WEB_MOST_TABS if there is none. With NULL, it finds a free place. */
static size_t place_of(const struct web *web, const struct lws *connection)
{
    size_t place = 0;
    while (place < WEB_MOST_TABS && web->tabs[place].connection != connection)
        place++;
    return place;
}

static bool header_is(struct lws *connection, enum lws_token_indexes header, const char *wanted)
{
    char text[LONGEST_HEADER];
    size_t length = strlen(wanted);
    return lws_hdr_copy(connection, text, sizeof text, header) == (int)length &&
           lws_timingsafe_bcmp(text, wanted, (uint32_t)length) == 0;
}

/* The Host keeps out a site whose name has been pointed at this machine. The Origin keeps out other
 * sites' scripts; a browser always sends it for a WebSocket, but not for a page. */
static bool is_from_our_page(const struct web *web, struct lws *connection, bool needs_origin)
{
    static const char *const names[] = {LOOPBACK, "localhost"};
    bool has_origin = needs_origin || lws_hdr_total_length(connection, WSI_TOKEN_ORIGIN) > 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char origin[LONGEST_HEADER];
        snprintf(origin, sizeof origin, "http://%s:%d", names[i], web->port);
        if (header_is(connection, WSI_TOKEN_HOST, origin + strlen("http://")))
            return !has_origin || header_is(connection, WSI_TOKEN_ORIGIN, origin);
    }
    return false;
}

static bool is_admitted(const struct web *web, struct lws *connection, bool needs_origin)
{
    return header_is(connection, WSI_TOKEN_GET_URI, web->path) &&
           is_from_our_page(web, connection, needs_origin);
}

static struct buffer *begin_outgoing(struct web *web)
{
    web->outgoing.size = 0;
    buffer_extend(&web->outgoing, LWS_PRE);
    return &web->outgoing;
}

/* What the socket does not take at once, libwebsockets keeps and sends. */
static bool send_outgoing(struct web *web, struct lws *connection, enum lws_write_protocol kind)
{
    size_t size = web->outgoing.size - LWS_PRE;
    return lws_write(connection, web->outgoing.data + LWS_PRE, size, kind) >= 0;
}

static bool send_page(struct web *web, struct lws *connection)
{
    static const char *const headers[][2] = {
        {"cache-control:", "no-store"},
        {"referrer-policy:", "no-referrer"},
        {"x-content-type-options:", "nosniff"},
        {"x-frame-options:", "DENY"},
    };
    uint8_t head[LWS_PRE + RESPONSE_HEAD_BYTES];
    uint8_t *at = head + LWS_PRE;
    uint8_t *end = head + sizeof head;
    int failed = lws_add_http_common_headers(connection, HTTP_STATUS_OK, "text/html; charset=utf-8",
                                             strlen(web->page), &at, end);
    for (size_t i = 0; !failed && i < COUNT_OF(headers); i++)
        failed = lws_add_http_header_by_name(connection, (const uint8_t *)headers[i][0],
                                             (const uint8_t *)headers[i][1],
                                             (int)strlen(headers[i][1]), &at, end);
    if (failed || lws_finalize_write_http_header(connection, head + LWS_PRE, &at, end))
        return false;

    buffer_add_text(begin_outgoing(web), web->page);
    return send_outgoing(web, connection, LWS_WRITE_HTTP_FINAL);
}

static int refuse(struct lws *connection, unsigned status)
{
    lws_return_http_status(connection, status, NULL);
    return CLOSE;
}

static int answer_request(struct web *web, struct lws *connection)
{
    if (!is_admitted(web, connection, false))
        return refuse(connection, HTTP_STATUS_FORBIDDEN);
    return send_page(web, connection) && !lws_http_transaction_completed(connection) ? 0 : CLOSE;
}

static int judge_upgrade(struct web *web, struct lws *connection, const char *protocol)
{
    if (strcasecmp(protocol, "websocket") != 0 || !is_admitted(web, connection, true))
        return refuse(connection, HTTP_STATUS_FORBIDDEN);
    if (place_of(web, NULL) == WEB_MOST_TABS)
        return refuse(connection, HTTP_STATUS_SERVICE_UNAVAILABLE);
    return 0;
}

static int open_tab(struct web *web, struct lws *connection)
{
    size_t place = place_of(web, NULL);
    if (place == WEB_MOST_TABS)
        return CLOSE;

    web->tabs[place].connection = connection;
    web->handler.opened(web->handler.context, place);
    lws_callback_on_writable(connection);
    return 0;
}

static void close_tab(struct web *web, size_t place)
{
    buffer_free(&web->tabs[place].incoming);
    web->tabs[place].connection = NULL;
    web->handler.closed(web->handler.context, place);
}

static int hang_up(struct lws *connection, enum lws_close_status status)
{
    lws_close_reason(connection, status, NULL, 0);
    return CLOSE;
}

static int receive(struct web *web, size_t place, const void *data, size_t size)
{
    struct tab *tab = &web->tabs[place];
    if (size > WEB_LONGEST_MESSAGE - tab->incoming.size)
        return hang_up(tab->connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE);

    buffer_add(&tab->incoming, data, size);
    if (!lws_is_final_fragment(tab->connection))
        return 0;

    const char *text = buffer_text(&tab->incoming);
    bool accepted = web->handler.received(web->handler.context, place, text, tab->incoming.size);
    tab->incoming.size = 0;
    return accepted ? 0 : hang_up(tab->connection, LWS_CLOSE_STATUS_POLICY_VIOLATION);
}

static int send_message(struct web *web, size_t place)
{
    web->handler.compose(web->handler.context, place, begin_outgoing(web));
    if (web->outgoing.size == LWS_PRE)
        return 0;
    return send_outgoing(web, web->tabs[place].connection, LWS_WRITE_BINARY) ? 0 : CLOSE;
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user,
                    void *data, size_t size)
{
    (void)user;
    struct web *web = connection ? lws_context_user(lws_get_context(connection)) : NULL;
    if (!web)
        return 0;

    size_t place = place_of(web, connection);
    bool is_tab = place < WEB_MOST_TABS;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return answer_request(web, connection);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return judge_upgrade(web, connection, data);
    case LWS_CALLBACK_ESTABLISHED:
        return open_tab(web, connection);
    case LWS_CALLBACK_RECEIVE:
        return is_tab ? receive(web, place, data, size) : CLOSE;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return is_tab ? send_message(web, place) : CLOSE;
    case LWS_CALLBACK_CLOSED:
        if (is_tab)
            close_tab(web, place);
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {{.name = "retick", .callback = on_event}, {0}};

static bool make_address(struct web *web, struct error *error)
{
    uint8_t token[TOKEN_BYTES];
    if (lws_get_random(web->context, token, sizeof token) != sizeof token)
        return fail(error, "the system gave no random numbers for the page's address");

    web->path[0] = '/';
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        snprintf(&web->path[1 + 2 * i], sizeof "00", "%02x", token[i]);
    web->address = format_text("http://" LOOPBACK ":%d%s", web->port, web->path);
    return true;
}

static bool start_listening(struct web *web, uint16_t port, struct error *error)
{
    struct lws_context_creation_info info = {
        .port = port,
        .iface = LOOPBACK,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_DISABLE_IPV6 | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND,
        .fd_limit_per_thread = MOST_CONNECTIONS,
        .uid = -1,
        .gid = -1,
        .user = web,
    };
    lws_set_log_level(0, NULL);
    web->context = lws_create_context(&info);
    struct lws_vhost *host = web->context ? lws_create_vhost(web->context, &info) : NULL;
    web->port = host ? lws_get_vhost_listen_port(host) : 0;
    return web->port > 0 ||
           fail(error, "cannot listen at " LOOPBACK ":%u; is another program there?", port);
}

static void close_server(struct web *web)
{
    if (web->context)
        lws_context_destroy(web->context);
    buffer_free(&web->outgoing);
    free(web->address);
    free(web);
}

static struct web *open_server(uint16_t port, const char *page, struct web_handler handler,
                               struct error *error)
{
    struct web *web = allocate(1, sizeof *web);
    web->page = page;
    web->handler = handler;
    if (start_listening(web, port, error) && make_address(web, error))
        return web;
    close_server(web);
    return NULL;
}

static const char *address_of(const struct web *web)
{
    return web->address;
}

static void offer(struct web *web)
{
    for (size_t i = 0; i < WEB_MOST_TABS; i++) {
        if (web->tabs[i].connection)
            lws_callback_on_writable(web->tabs[i].connection);
    }
}

static void on_alarm(lws_sorted_usec_list_t *alarm)
{
    lws_cancel_service(lws_container_of(alarm, struct web, alarm)->context);
}

static void serve(struct web *web, double seconds)
{
    /* It sleeps for whole milliseconds, and would spin through what is left of one. */
    lws_usec_t delay = seconds > 0 ? (lws_usec_t)(seconds * LWS_US_PER_SEC) + LWS_US_PER_MS : 0;
    lws_sul_schedule(web->context, 0, &web->alarm, on_alarm, delay);
    lws_service(web->context, 0);
    lws_sul_cancel(&web->alarm);
}

const struct web_server retick_web_server = {open_server, close_server, address_of, offer, serve};
