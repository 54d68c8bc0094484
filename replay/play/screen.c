#include "screen.h"

#include "replay/view/block.h"
#include "replay/view/page_source.h"
#include "web.h"

enum {
    MOST_UNDRAWN = 2,
};

struct tab {
    struct block block;
    uint64_t run;     /* that it knows of */
    uint64_t picture; /* that it was last sent */
    unsigned undrawn;
};

struct screen {
    struct screen_options options;
    struct screen_listener listener;
    struct web *web;
    struct tab tabs[WEB_MOST_TABS];

    uint64_t run; /* these count from 1 */
    struct schema schema;
    struct buffer introduction; /* JSON */

    uint64_t picture;
    struct frame frame;
    bool is_complete;
    const struct status *status;
};

static void on_opened(void *context, size_t place)
{
    struct screen *screen = context;
    screen->tabs[place] = (struct tab){0};
}

static void on_closed(void *context, size_t place)
{
    struct screen *screen = context;
    block_free(&screen->tabs[place].block);
    if (screen->listener.lose_tab)
        screen->listener.lose_tab(screen->listener.context);
}

static bool on_received(void *context, size_t place, const char *text, size_t size)
{
    struct screen *screen = context;
    struct request request;
    if (!request_parse(&request, text, size))
        return false;
    if (request.verb != VERB_DRAWN)
        return screen->listener.hear(screen->listener.context, request);

    struct tab *tab = &screen->tabs[place];
    tab->undrawn -= tab->undrawn > 0;
    if (tab->picture != screen->picture)
        web_offer(screen->web);
    return true;
}

static void add_status(struct buffer *out, const struct screen *screen, bool introduces)
{
    const struct status *status = screen->status;
    struct json_writer json = {.out = out};
    write_object(&json, NULL);
    write_text(&json, "trace", status->trace);
    write_natural(&json, "last_frame", status->last_frame);
    write_bool(&json, "playing", status->playing);
    write_double(&json, "speed", status->speed);
    write_bool(&json, "pilot_drives", status->pilot_drives);
    write_text(&json, "end", status->end);
    write_text(&json, "message", status->message);
    if (introduces) {
        buffer_add_text(out, ",\"run\":");
        buffer_add(out, screen->introduction.data, screen->introduction.size);
    }
    write_end(&json);
}

static void add_frame(struct buffer *out, const struct screen *screen, struct block *block)
{
    block_add_frame(block, screen->frame.number);
    for (uint32_t i = 0; i < screen->schema.count; i++) {
        bool is_there = screen->is_complete || screen->schema.channels[i].kind == CHANNEL_INPUT;
        block_put(block, i, is_there ? &screen->frame.channels[i] : NULL, 0);
    }
    block_seal(block, out);
}

static void compose(void *context, size_t place, struct buffer *out)
{
    struct screen *screen = context;
    struct tab *tab = &screen->tabs[place];
    if (tab->picture == screen->picture || tab->undrawn >= MOST_UNDRAWN || !screen->frame.channels)
        return;

    bool introduces = tab->run != screen->run;
    if (introduces) {
        block_free(&tab->block);
        for (uint32_t i = 0; i < screen->schema.count; i++)
            block_add_slot(&tab->block, &screen->schema.channels[i], NO_TWIN);
    }
    tab->run = screen->run;
    tab->picture = screen->picture;
    tab->undrawn++;

    uint32_t size = 0;
    size_t head = out->size;
    buffer_add(out, &size, sizeof size);
    add_status(out, screen, introduces);
    size = (uint32_t)(out->size - head - sizeof size);
    memcpy(out->data + head, &size, sizeof size);
    add_frame(out, screen, &tab->block);
}

struct screen *screen_open(const struct screen_options *options, struct screen_listener listener,
                           struct error *error)
{
    struct screen *screen = allocate(1, sizeof *screen);
    struct web_handler handler = {screen, on_opened, on_closed, on_received, compose};
    screen->options = *options;
    screen->listener = listener;
    screen->web = web_open(options->port, (const char *)live_page, handler, error);
    if (screen->web)
        return screen;
    free(screen);
    return NULL;
}

void screen_close(struct screen *screen)
{
    if (!screen)
        return;

    web_close(screen->web);
    schema_free(&screen->schema);
    buffer_free(&screen->introduction);
    free(screen);
}

void screen_introduce(struct screen *screen, const char *game, const struct schema *schema,
                      const struct bindings *bindings)
{
    screen->run++;
    schema_free(&screen->schema);
    schema_copy(&screen->schema, schema, schema->pilot);

    struct json_writer json = {.out = &screen->introduction};
    screen->introduction.size = 0;
    write_object(&json, NULL);
    write_text(&json, "game", game);
    write_double(&json, "frames_per_second", schema->frames_per_second);
    write_bool(&json, "has_pilot", schema->pilot);
    if (bindings)
        write_bindings(&json, "bindings", bindings);
    write_array(&json, "channels");
    for (uint32_t i = 0; i < schema->count; i++) {
        write_object(&json, NULL);
        write_layout(&json, &schema->channels[i]);
        write_end(&json);
    }
    write_end(&json);
    write_end(&json);
}

void screen_show(struct screen *screen, struct frame frame, bool is_complete,
                 const struct status *status)
{
    screen->frame = frame;
    screen->is_complete = is_complete;
    screen->status = status;
    if (screen->picture++ == 0)
        screen->options.announce(screen->options.context, web_address(screen->web));
    web_offer(screen->web);
}

void screen_wait(struct screen *screen, double seconds)
{
    web_wait(screen->web, seconds);
}
