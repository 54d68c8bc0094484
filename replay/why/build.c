#include "build.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "os/libraries.h"
#include "os/mappings.h"
#include "os/program_file.h"
#include "os/tracee.h"
#include "session/installation.h"

#define MOST_CLONES 16

/* It takes over the path. */
static bool add_image(struct build *build, char *path, struct error *error)
{
    struct image image = {.path = path, .info = debuginfo_open(path, error)};
    if (!image.info || (build->image_count > 0 && !debuginfo_has_types(image.info))) {
        debuginfo_close(image.info);
        free(path);
        return false;
    }
    image.symbols = debuginfo_symbols(image.info, &image.symbol_count);
    build->images[build->image_count++] = image;
    return true;
}

static int find_image(const struct build *build, const char *path)
{
    for (size_t i = 0; i < build->image_count; i++) {
        if (strcmp(build->images[i].path, path) == 0)
            return (int)i;
    }
    return -1;
}

static void add_libraries(struct build *build)
{
    size_t count;
    struct texts paths = {0};
    struct mapping *mappings = mappings_of(build->first.session->link.process.id, &count, &paths);
    for (size_t i = 0; i < count && build->image_count < MOST_IMAGES; i++) {
        const char *path = paths.items[i];
        if (mappings[i].is_executable && strstr(path, ".so") && !library_is_runtime(path) &&
            find_image(build, path) < 0)
            add_image(build, copy_text(path), &(struct error){0});
    }
    free(mappings);
    texts_free(&paths);
}

/* Variables that start as zero lie past the end of the file's mappings. */
static uint64_t image_size(const struct image *image)
{
    const struct symbol *last =
        image->symbol_count ? &image->symbols[image->symbol_count - 1] : NULL;
    return last ? last->address + last->size : 0;
}

static void find_placement(struct run *run)
{
    size_t count;
    struct texts paths = {0};
    struct mapping *mappings = mappings_of(run->session->link.process.id, &count, &paths);
    run->placement = (struct placement){.inventory = session_observations(run->session)->inventory};
    for (size_t i = 0; i < count; i++) {
        int image = find_image(run->build, paths.items[i]);
        if (image < 0)
            continue;

        struct image_span *extent = &run->placement.images[image];
        if (!extent->start)
            *extent = (struct image_span){
                mappings[i].start, mappings[i].start + image_size(&run->build->images[image])};
        if (mappings[i].end > extent->end)
            extent->end = mappings[i].end;
    }
    free(mappings);
    texts_free(&paths);
}

bool run_load(struct run *run, struct build *build, struct error *error)
{
    *run = (struct run){build, .memory = -1, .playback = allocate(1, sizeof *run->playback)};
    if (!playback_load(run->playback, build->trace, &build->options, error))
        return false;

    run->session = run->playback->session;
    run->memory = process_memory_open(run->session->link.process.id, error);
    find_placement(run);
    return run->memory >= 0;
}

bool run_create(struct run *run, struct error *error)
{
    if (!playback_create(run->playback, error))
        return false;
    find_placement(run);
    return true;
}

bool build_open(struct build *build, const struct trace *trace,
                const struct playback_options *options, struct error *error)
{
    *build = (struct build){trace, *options, .probe = probe_for(options->launch.worker)};
    if (options->launch.setup)
        build->setup = *options->launch.setup;
    build->setup.lists_blocks = true;
    build->options.launch.setup = &build->setup;
    build->options.launch.worker = build->probe;
    build->options.launch.quiet = true;
    clone_set_init(&build->past, MOST_CLONES, CLONE_INTERVAL);

    if (options->launch.runner)
        return fail(error, "cannot look into a game that runs under a --runner");
    if (is_program(options->launch.module))
        return fail(error, "cannot look into a game that is a program, only into a module");
    char *module = realpath(options->launch.module, NULL);
    if (!module)
        return fail(error, "%s: %s", options->launch.module, strerror(errno));
    if (!add_image(build, module, error) || !run_load(&build->first, build, error) ||
        !run_create(&build->first, error))
        return false;

    add_libraries(build);
    find_placement(&build->first);
    clone_set_offer(&build->past, build->first.session);
    return true;
}

void build_close(struct build *build)
{
    clone_set_free(&build->past);
    run_close(&build->first);
    for (size_t i = 0; i < build->image_count; i++) {
        debuginfo_close(build->images[i].info);
        free(build->images[i].path);
    }
    free(build->probe);
    *build = (struct build){0};
}

static bool adopt(struct run *run, const struct run *original, struct session *clone)
{
    *run = (struct run){0};
    if (clone)
        *run = (struct run){original->build, clone, original->placement,
                            process_memory_open(clone->link.process.id, &(struct error){0}), NULL};
    return clone != NULL;
}

bool run_clone(struct run *clone, const struct run *run)
{
    return adopt(clone, run, session_clone(run->session, &(struct error){0}));
}

bool run_at(struct run *run, struct build *build, uint64_t frame, struct error *error)
{
    return (adopt(run, &build->first, clone_set_fork(&build->past, frame)) ||
            (run_load(run, build, error) && run_create(run, error))) &&
           run_to(run, frame, error);
}

struct source run_source(struct run *run, uint64_t first, uint64_t last)
{
    struct source_options range = {.first_frame = first, .frame_count = last + 1};
    return source_of_game(run->session, run->build->first.playback->feed, range);
}

bool run_to(struct run *run, uint64_t frame, struct error *error)
{
    const struct session *session = run->session;
    struct source source = run_source(run, session->frame.number, frame);
    return source_run(&source, error) &&
           ((session->frame.number == frame && session_is_alive(session)) ||
            fail(error, "the game %s in frame %" PRIu64 " when it was run again",
                 end_name(session->end), session->frame.number));
}

void run_begin_trial(struct run *run)
{
    double *timeout = &run->session->timeout, shorter = run->build->trial_timeout;
    if (shorter > 0 && (*timeout == 0 || shorter < *timeout))
        *timeout = shorter;
}

bool run_read(const struct run *run, uint64_t address, void *bytes, size_t size)
{
    return pread(run->memory, bytes, size, (off_t)address) == (ssize_t)size;
}

bool run_write(const struct run *run, uint64_t address, const void *bytes, size_t size)
{
    return pwrite(run->memory, bytes, size, (off_t)address) == (ssize_t)size;
}

void run_close(struct run *run)
{
    if (run->build && run->memory >= 0)
        close(run->memory);
    if (run->playback)
        playback_close(run->playback);
    else
        session_close(run->session);
    free(run->playback);
    *run = (struct run){0};
}

int placement_find(const struct placement *placement, uint64_t address)
{
    for (int i = 0; i < MOST_IMAGES && placement->images[i].end; i++) {
        if (address >= placement->images[i].start && address <= placement->images[i].end)
            return i;
    }
    return -1;
}

uint64_t placement_move(const struct placement *from, const struct placement *to, uint64_t address)
{
    int image = placement_find(from, address);
    if (image >= 0)
        return address - from->images[image].start + to->images[image].start;
    if (address - from->inventory < sizeof(struct inventory))
        return address - from->inventory + to->inventory;
    return address;
}

const struct symbol *image_symbol_at(const struct image *image, uint64_t address)
{
    size_t low = 0, high = image->symbol_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (image->symbols[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct symbol *symbol = low ? &image->symbols[low - 1] : NULL;
    return symbol && address - symbol->address <= symbol->size ? symbol : NULL;
}

void build_lines(const struct build *build, const struct placement *placement, uint64_t address,
                 struct source_lines *lines)
{
    int image = placement_find(placement, address);
    if (image >= 0)
        debuginfo_lines(build->images[image].info, address - placement->images[image].start, lines);
}
