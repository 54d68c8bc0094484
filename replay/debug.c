#include "debug.h"

#include <inttypes.h>

#include "replay/verify/verify.h"
#include "session/installation.h"

static const char *const to_frame[] = {
    "set print thread-events off",
    "tbreak retick_breakpoint",
    "run",
};

/* The worker stops in retick_breakpoint() with the callbacks at hand. A breakpoint by name lies
 * after the prologue, where the arguments can be read; that takes gdb's Python and the game's debug
 * information. Without either, the address has to do. */
static const char *const to_callback[] = {
    "set $first = ((void **) &retick_callbacks)[0]",
    "set $second = ((void **) &retick_callbacks)[1]",
    "set $resumed = ((void **) &retick_callbacks)[2]",
    "python exec(\"\"\"\\n"
    "for name in (\\\"first\\\", \\\"second\\\"):\\n"
    "    address = int(gdb.convenience_variable(name))\\n"
    "    block = address and gdb.current_progspace().block_for_pc(address)\\n"
    "    while block and not block.superblock.superblock.is_global:\\n"
    "        block = block.superblock\\n"
    "    if block:\\n"
    "        gdb.Breakpoint(source=block.function.symtab.fullname(),"
    " function=block.function.name, temporary=True)\\n"
    "        gdb.set_convenience_variable(name, 0)\\n"
    "\"\"\")",
    /* -ex has no `if`. */
    "eval \"%s\", $first ? \"tbreak *$first\" : \"echo\"",
    "eval \"%s\", $second ? \"tbreak *$second\" : \"echo\"",
    "eval \"%s\", $resumed ? \"tbreak *$resumed\" : \"echo\"",
    "continue",
};

struct stop {
    struct playback *playback;
    struct feed feed; /* the playback's own */
    uint64_t frame;
};

static void add_quoted(struct buffer *out, const char *text)
{
    buffer_add_char(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add_text(out, "'\\'");
        buffer_add_char(out, *text);
    }
    buffer_add_char(out, '\'');
}

static void add_command(struct buffer *runner, const char *command)
{
    buffer_add_text(runner, " -ex ");
    add_quoted(runner, command);
}

/* A watchpoint stops after the write, which may be on the next line, so the write's is shown too.
 */
static void add_watchpoint(struct buffer *runner, const struct origin_write *write)
{
    struct texts commands = {0};
    texts_add(&commands, "watch -l *(unsigned char (*)[%d]) (%s%" PRId64 ")", write->watched.size,
              write->watched.in_module ? "(char *) &retick_game + " : "",
              (int64_t)write->watched.address);
    if (write->change_number > 1)
        texts_add(&commands, "ignore $bpnum %" PRIu64, write->change_number - 1);
    texts_add(&commands, "continue");
    texts_add(&commands, "info line *($pc - 1)");
    for (size_t i = 0; i < commands.count; i++)
        add_command(runner, commands.items[i]);
    texts_free(&commands);
}

/* The user's own runner comes between the debugger and the worker. */
static void build_runner(struct buffer *runner, const struct debug_options *options,
                         const char *inner_runner)
{
    buffer_print(runner, "exec %s -q", options->debugger);
    if (inner_runner) {
        char *wrapper = format_text("set exec-wrapper %s", inner_runner);
        add_command(runner, wrapper);
        free(wrapper);
    }
    for (size_t i = 0; i < COUNT_OF(to_frame); i++)
        add_command(runner, to_frame[i]);
    if (options->write)
        add_watchpoint(runner, options->write);
    for (size_t i = 0; !options->write && i < COUNT_OF(to_callback); i++)
        add_command(runner, to_callback[i]);
    buffer_add_text(runner, " --args");
}

static bool feed_until_stop(void *context, uint64_t frame, const struct rows **given,
                            struct error *error)
{
    struct stop *stop = context;
    if (frame == stop->frame)
        session_break(stop->playback->session);
    return stop->feed.inputs(stop->feed.context, frame, given, error);
}

/* The game's end is the user's doing, or on their screen already. Only our own trouble is an error.
 */
static bool play(struct playback *playback, uint64_t frame, struct error *error)
{
    if (frame == 0)
        session_break(playback->session);
    if (!playback_create(playback, error))
        return frame == 0 && verdict_exit_code(error->verdict) == 1;

    struct stop stop = {playback, playback->feed, frame};
    struct feed feed = {feed_until_stop, &stop, false, playback->feed.last_frame};
    struct source source = source_of_game(playback->session, feed, (struct source_options){0});
    return source_run(&source, error);
}

void debug_find_frame(struct job *job, struct outcome *outcome)
{
    verify_job(job, &(struct verify_options){.first = true}, outcome);
}

void debug_aim_at(struct debug_options *options, const struct origin *origin,
                  const struct modules *baseline)
{
    origin += origin->kind == ORIGIN_CHANGED; /* the next one has the write */
    options->frame = origin->frame;
    for (int side = AFTER; side >= BEFORE && !options->write; side--) {
        const struct origin_write *write = &origin->writes[side];
        if (write->watched.size && write->change_number) {
            options->write = write;
            options->modules = side == BEFORE ? baseline : NULL;
        }
    }
}

bool debug_job(struct job *job, const struct debug_options *options, struct error *error)
{
    if (options->frame > job->trace->last_frame)
        return fail(error, "there is no frame %" PRIu64 ": the last is %" PRIu64, options->frame,
                    job->trace->last_frame);
    const struct modules *modules = options->modules ? options->modules : &job->suite->modules;
    char *module = modules_find(modules, job->trace->header.game, error);
    if (!module)
        return false;

    struct buffer runner = {0};
    build_runner(&runner, options, job->suite->launch.runner);
    struct playback_options playback_options = {
        .launch = {module, job->suite->launch.worker, buffer_text(&runner),
                   .keeps_stdout = options->keeps_stdout},
        .rules = &job->rules,
        .assignments = &job->assignments,
    };

    /* Only under the probe is the heap where `why` saw it. */
    char *probe = probe_for(job->suite->launch.worker);
    struct probe_setup held_still = {0};
    if (options->write) {
        playback_options.launch.worker = probe;
        playback_options.launch.setup = &held_still;
    }

    struct playback playback;
    bool loaded = playback_load(&playback, job->trace, &playback_options, error);
    bool played = loaded && play(&playback, options->frame, error);
    if (played)
        session_dismiss(playback.session);
    else if (!playback.session && !error->no_module)
        error_append(error, "; is %s installed, and may it trace processes here?",
                     options->debugger);

    playback_close(&playback);
    buffer_free(&runner);
    free(probe);
    free(module);
    return played;
}
