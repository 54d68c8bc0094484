#include "test_host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CHANNELS 64

typedef struct table {
    rtk_channel channel;
    char *rows;
    uint32_t count;
    bool touched; /* in this frame */
} table;

struct test_host {
    rtk_host services;
    const rtk_game *game;
    void *state;
    test_setup setup;
    table tables[MAX_CHANNELS];
    uint32_t table_count;
    bool finished;
    char failure[512];
};

_Noreturn static void give_up(const char *reason, const char *name)
{
    fprintf(stderr, "test host: %s: %s\n", reason, name);
    abort();
}

static test_host *host_of(rtk_host *services)
{
    return (test_host *)services;
}

static const char *text(rtk_host *services, const char *name)
{
    const test_host *host = host_of(services);
    size_t length = strlen(name);
    for (size_t i = 0; i < sizeof host->setup.settings / sizeof(char *); i++) {
        const char *given = host->setup.settings[i];
        if (given && strncmp(given, name, length) == 0 && given[length] == '=')
            return given + length + 1;
    }
    for (uint32_t i = 0; i < host->game->setting_count; i++) {
        const rtk_setting *setting = &host->game->settings[i];
        if (strcmp(setting->name, name) == 0)
            return setting->fallback ? setting->fallback : "";
    }
    give_up("no such setting", name);
}

static double number(rtk_host *services, const char *name)
{
    const char *value = text(services, name);
    return strcmp(value, "on") == 0 || strcmp(value, "true") == 0 ? 1 : strtod(value, NULL);
}

static const void *file(rtk_host *services, const char *name, size_t *size)
{
    const test_setup *setup = &host_of(services)->setup;
    bool given = setup->file_setting && strcmp(setup->file_setting, name) == 0;
    *size = given ? setup->file_size : 0;
    return given ? setup->file : NULL;
}

static void declare(rtk_host *services, double rate, const rtk_channel *channels, uint32_t count)
{
    (void)rate;
    test_host *host = host_of(services);
    if (count > MAX_CHANNELS)
        give_up("too many channels", host->game->name);

    host->table_count = count;
    for (uint32_t i = 0; i < count; i++) {
        host->tables[i].channel = channels[i];
        host->tables[i].rows = calloc(channels[i].max_rows, channels[i].row_size);
    }
}

static void depends(rtk_host *services, const char *name, const char *version)
{
    (void)services;
    (void)name;
    (void)version;
}

static const void *input(rtk_host *services, uint32_t channel, uint32_t *count)
{
    const table *found = &host_of(services)->tables[channel];
    bool always_there = (found->channel.flags & RTK_HELD) && found->channel.max_rows == 1;
    if (count)
        *count = always_there ? 1 : found->count;
    return found->rows;
}

static void publish(rtk_host *services, uint32_t channel, const void *rows, uint32_t count)
{
    table *found = &host_of(services)->tables[channel];
    size_t row_size = found->channel.row_size;
    if (!found->touched)
        found->count = 0;
    found->touched = true;

    if (count > found->channel.max_rows - found->count)
        give_up("too many rows", found->channel.name);
    if (count)
        memcpy(found->rows + found->count * row_size, rows, count * row_size);
    found->count += count;
}

static void finish(rtk_host *services)
{
    host_of(services)->finished = true;
}

static void fail(rtk_host *services, const char *message)
{
    test_host *host = host_of(services);
    snprintf(host->failure, sizeof host->failure, "%s", message);
}

static uint32_t channel_named(const test_host *host, const char *name)
{
    for (uint32_t i = 0; i < host->table_count; i++) {
        if (strcmp(host->tables[i].channel.name, name) == 0)
            return i;
    }
    give_up("no such channel", name);
}

/* Forgets what lasted a frame, among the inputs or among the outputs. */
static void expire(test_host *host, uint32_t direction)
{
    for (uint32_t i = 0; i < host->table_count; i++) {
        table *each = &host->tables[i];
        if ((each->channel.flags & RTK_INPUT) != direction)
            continue;
        if (!(each->channel.flags & RTK_HELD))
            each->count = 0;
        each->touched = false;
    }
}

test_host *test_host_open(const rtk_game *game, test_setup setup)
{
    test_host *host = calloc(1, sizeof *host);
    host->game = game;
    host->setup = setup;
    host->services = (rtk_host){
        .size = sizeof(rtk_host),
        .seed = setup.seed,
        .number = number,
        .text = text,
        .file = file,
        .declare = declare,
        .depends = depends,
        .input = input,
        .publish = publish,
        .finish = finish,
        .fail = fail,
    };
    host->state = game->create(&host->services);
    return host;
}

void test_host_close(test_host *host)
{
    if (host->state)
        host->game->destroy(host->state);
    for (uint32_t i = 0; i < host->table_count; i++)
        free(host->tables[i].rows);
    free(host);
}

void test_host_input(test_host *host, const char *channel, const void *rows, uint32_t count)
{
    uint32_t index = channel_named(host, channel);
    publish(&host->services, index, rows, count);
    host->tables[index].touched = false;
}

bool test_host_step(test_host *host)
{
    if (host->finished || host->failure[0])
        return false;

    host->services.frame++;
    expire(host, 0);
    if (host->setup.pilot)
        host->game->pilot(host->state, &host->services);
    host->game->step(host->state, &host->services);
    expire(host, RTK_INPUT);
    return true;
}

const void *test_host_rows(const test_host *host, const char *channel, uint32_t *count)
{
    const table *found = &host->tables[channel_named(host, channel)];
    if (count)
        *count = found->count;
    return found->rows;
}

void *test_host_game(const test_host *host)
{
    return host->state;
}

uint64_t test_host_frame(const test_host *host)
{
    return host->services.frame;
}

bool test_host_finished(const test_host *host)
{
    return host->finished;
}

const char *test_host_failure(const test_host *host)
{
    return host->failure[0] ? host->failure : NULL;
}
