#include "test_host.h"

#include <stdio.h>

#include "session/settings.h"

/* A channel in the game's own structs. */
struct native {
    struct table given; /* for the next frame */
    bool is_given;
    void *rows; /* once a test has asked for them. They stay in place, and follow the game */
};

struct test_host {
    rtk_game game;
    struct description description;
    struct settings settings;
    struct host *host; /* NULL if the game or its settings were refused */
    struct error refusal;
    struct native *channels;
    struct buffer unpacked;
};

static _Noreturn void give_up(const struct error *error)
{
    fprintf(stderr, "test host: %s\n", error->message);
    abort();
}

static bool read_settings(test_host *host, const test_setup *setup)
{
    settings_init(&host->settings, &host->description);
    for (size_t i = 0; i < COUNT_OF(setup->settings); i++) {
        if (setup->settings[i] &&
            !settings_assign(&host->settings, setup->settings[i], &host->refusal))
            return false;
    }

    if (setup->file_setting && setup->file) {
        int place = description_find(&host->description, setup->file_setting);
        if (place < 0)
            return fail(&host->refusal, "there is no setting %s", setup->file_setting);

        /* With no room to spare, so that a sanitizer sees a read past its end. */
        struct buffer content = {allocate(setup->file_size, 1), setup->file_size, setup->file_size};
        memcpy(content.data, setup->file, setup->file_size);
        settings_give_content(&host->settings, place, "", &content);
    }
    return settings_complete(&host->settings, &host->refusal);
}

test_host *test_host_open(const rtk_game *game, test_setup setup)
{
    test_host *host = allocate(1, sizeof *host);
    if (!description_adopt(&host->description, &host->game, game, &host->refusal) ||
        !read_settings(host, &setup))
        return host;

    host->host = host_open(&(struct host_setup){&host->game, &host->description,
                                                host->settings.values, setup.seed, setup.pilot});
    host->channels = allocate(host_state(host->host)->schema.count, sizeof *host->channels);
    return host;
}

void test_host_close(test_host *host)
{
    for (uint32_t i = 0; host->host && i < host_state(host->host)->schema.count; i++) {
        table_free(&host->channels[i].given);
        free(host->channels[i].rows);
    }
    if (host->host)
        host_close(host->host);
    free(host->channels);
    buffer_free(&host->unpacked);
    settings_free(&host->settings);
    description_free(&host->description);
    free(host);
}

static const struct channel *channel_named(const test_host *host, const char *name)
{
    struct error error = host->refusal;
    const struct channel *channel =
        host->host ? schema_require(&host_state(host->host)->schema, name, &error) : NULL;
    if (!channel)
        give_up(&error);
    return channel;
}

void test_host_input(test_host *host, const char *name, const void *rows, uint32_t count)
{
    const struct channel *channel = channel_named(host, name);
    struct native *native = &host->channels[channel->index];
    struct error error;
    table_clear(&native->given);
    native->is_given = true;
    if (channel->kind != CHANNEL_INPUT || count > channel->max_rows)
        error_set(&error, VERDICT_ERROR, "%s takes no input of %u rows", name, count);
    else if (layout_pack(host_layout(host->host, channel->index), rows, count, &native->given,
                         &error))
        return;
    give_up(&error);
}

static void refresh(test_host *host, uint32_t channel)
{
    layout_unpack(host_layout(host->host, channel),
                  &host_state(host->host)->frame.channels[channel], &host->unpacked);
    memcpy(host->channels[channel].rows, host->unpacked.data, host->unpacked.size);
}

bool test_host_step(test_host *host)
{
    if (!host->host || host_state(host->host)->end != END_NONE)
        return false;

    const struct host_state *state = host_state(host->host);
    host_begin_frame(host->host);
    for (uint32_t i = 0; i < state->schema.declared_count; i++) {
        if (host->channels[i].is_given)
            host_set_rows(host->host, i, &host->channels[i].given);
        host->channels[i].is_given = false;
    }
    host_settle_inputs(host->host);
    if (state->schema.pilot)
        host_pilot(host->host, true);
    host_step(host->host);

    for (uint32_t i = 0; i < state->schema.declared_count; i++) {
        if (host->channels[i].rows && state->frame.channels[i].fresh)
            refresh(host, i);
    }
    return true;
}

const void *test_host_rows(const test_host *host, const char *name, uint32_t *count)
{
    const struct channel *channel = channel_named(host, name);
    struct native *native = &host->channels[channel->index];
    if (!native->rows) {
        native->rows =
            allocate(channel->max_rows, host_layout(host->host, channel->index)->native_size);
        refresh((test_host *)host, channel->index);
    }
    if (count)
        *count = host_state(host->host)->frame.channels[channel->index].count;
    return native->rows;
}

void *test_host_game(const test_host *host)
{
    return host->host ? host_state(host->host)->game : NULL;
}

uint64_t test_host_frame(const test_host *host)
{
    return host->host ? host_state(host->host)->frame.number : 0;
}

bool test_host_finished(const test_host *host)
{
    return host->host && host_state(host->host)->end == END_FINISHED;
}

const char *test_host_failure(const test_host *host)
{
    if (!host->host)
        return host->refusal.message;
    const struct host_state *state = host_state(host->host);
    return state->end == END_FAILED ? state->failure.message : NULL;
}
