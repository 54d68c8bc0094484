/* bare [--idle] MODULE FRAMES [NAME=VALUE]...: a game and its pilot in a plain loop, under a host
 * that does nothing but hand the pilot's proposals to step(). The other speeds are measured against
 * it. With --idle there is no pilot, and the inputs stay zero. */
#include <dlfcn.h>
#include <retick/game.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_CHANNELS 256

struct input {
    char *rows; /* NULL for an output */
    uint32_t row_size;
    uint32_t count;
    bool held;
    uint64_t frame; /* in which it was last proposed */
};

struct bare {
    rtk_host host;
    const rtk_game *game;
    char **assignments; /* up to a NULL */
    struct input inputs[MOST_CHANNELS];
    bool over;
};

static const char *text(rtk_host *host, const char *name)
{
    size_t length = strlen(name);
    for (char **given = ((struct bare *)host)->assignments; *given; given++) {
        if (strncmp(*given, name, length) == 0 && (*given)[length] == '=')
            return *given + length + 1;
    }

    const rtk_game *game = ((struct bare *)host)->game;
    for (uint32_t i = 0; i < game->setting_count; i++) {
        if (strcmp(game->settings[i].name, name) == 0 && game->settings[i].fallback)
            return game->settings[i].fallback;
    }
    return "";
}

static double number(rtk_host *host, const char *name)
{
    const char *value = text(host, name);
    return strcmp(value, "on") == 0 || strcmp(value, "true") == 0 ? 1 : strtod(value, NULL);
}

static const void *no_file(rtk_host *host, const char *name, size_t *size)
{
    (void)host, (void)name;
    *size = 0;
    return NULL;
}

static void declare(rtk_host *host, double rate, const rtk_channel *channels, uint32_t count)
{
    (void)rate;
    for (uint32_t i = 0; i < count && i < MOST_CHANNELS; i++) {
        if (channels[i].flags & RTK_INPUT)
            ((struct bare *)host)->inputs[i] = (struct input){
                .rows = calloc(channels[i].max_rows, channels[i].row_size),
                .row_size = channels[i].row_size,
                .count = (channels[i].flags & RTK_HELD) && channels[i].max_rows == 1,
                .held = channels[i].flags & RTK_HELD,
            };
    }
}

static void depends(rtk_host *host, const char *name, const char *version)
{
    (void)host, (void)name, (void)version;
}

static const void *input(rtk_host *host, uint32_t channel, uint32_t *count)
{
    const struct input *input = &((struct bare *)host)->inputs[channel];
    if (count)
        *count = input->held || input->frame == host->frame ? input->count : 0;
    return input->rows;
}

static void publish(rtk_host *host, uint32_t channel, const void *rows, uint32_t count)
{
    struct input *input = &((struct bare *)host)->inputs[channel];
    if (!input->rows)
        return;

    if (input->frame != host->frame)
        input->count = 0;
    if (count)
        memcpy(input->rows + (size_t)input->count * input->row_size, rows,
               (size_t)count * input->row_size);
    input->count += count;
    input->frame = host->frame;
}

static void finish(rtk_host *host)
{
    ((struct bare *)host)->over = true;
}

_Noreturn static void give_up(rtk_host *host, const char *message)
{
    (void)host;
    fprintf(stderr, "bare: %s\n", message);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    bool is_idle = argc > 1 && strcmp(argv[1], "--idle") == 0;
    argc -= is_idle;
    argv += is_idle;
    void *module = argc >= 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void *entry = module ? dlsym(module, "retick_game") : NULL;
    if (!entry)
        give_up(NULL, "give a game's module and a number of frames");

    static struct bare bare = {
        .host = {sizeof(rtk_host), 0, 0, number, text, no_file, declare, depends, input, publish,
                 finish, give_up, NULL},
    };
    const rtk_game *game = ((const rtk_game *(*)(void))entry)();
    bare.game = game;
    bare.assignments = argv + 3;
    void *state = game->create(&bare.host);
    for (uint64_t last = strtoull(argv[2], NULL, 10); bare.host.frame < last && !bare.over;) {
        bare.host.frame++;
        if (!is_idle)
            game->pilot(state, &bare.host);
        game->step(state, &bare.host);
    }

    /* The caller checks that this was the same run as the recorded one. */
    printf("%llu\n", (unsigned long long)bare.host.frame);
    game->destroy(state);
    return EXIT_SUCCESS;
}
