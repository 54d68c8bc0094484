#include "worker.h"

#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <stdio.h>

#include "breakpoint.h"
#include "bridge/entry.h"
#include "clock/virtual_clock.h"
#include "edges.h"
#include "host/host.h"
#include "mailbox.h"
#include "os/loaded_code.h"
#include "os/program_file.h"
#include "sanitizer.h"
#include "seclusion.h"
#include "text/schema_writer.h"

struct worker {
    struct mailbox mailbox;
    rtk_game game;
    rtk_game exported; /* the same, before any callback was wrapped */
    enum activity stepping;
    struct description description;
    struct host_setting *settings;
    size_t setting_count;
    struct host *host;
    bool in_frame;
    struct endowment endowment;
    bool is_clone;
    struct loaded_code code;

    struct buffer payload;
    struct table rows;
};

static void send_text(struct worker *worker, enum message_kind kind, uint32_t count,
                      const char *text)
{
    mailbox_send(&worker->mailbox, kind, count, text, strlen(text));
}

static void send_payload(struct worker *worker, enum message_kind kind)
{
    mailbox_send(&worker->mailbox, kind, 0, worker->payload.data, worker->payload.size);
}

/* The bridge lies beside the worker. */
static bool load_program(struct worker *worker, char **argv, struct error *error)
{
    const char *slash = strrchr(argv[0], '/');
    char *path =
        format_text("%.*s/" BRIDGE_FILE, slash ? (int)(slash - argv[0]) : 1, slash ? argv[0] : ".");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    bridge_entry *entry = library ? (bridge_entry *)dlsym(library, "retick_bridge") : NULL;
    if (!entry)
        return fail(error, "%s is a program, which this worker cannot run: %s", argv[1], dlerror());

    const rtk_game *game = entry(argv[1], error);
    return (game && description_adopt(&worker->description, &worker->game, game, error)) ||
           fail_in(error, "%s", argv[1]);
}

static bool load_game(struct worker *worker, char **argv, struct error *error)
{
    const char *module = argv[1];
    mailbox_note(&worker->mailbox, ACTIVITY_LOADING);
    if (is_program(module))
        return load_program(worker, argv, error);

    void *library = dlopen(module, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        error_set(error, VERDICT_ERROR, "%s", dlerror());
        sanitizer_advise(error);
        return false;
    }

    const rtk_game *(*entry)(void) = (const rtk_game *(*)(void))dlsym(library, "retick_game");
    if (!entry)
        return fail(error, "%s: it has no entry point: a game must export retick_game()", module);
    edges_open(&worker->mailbox.wire->edges, (uintptr_t)entry);
    return description_adopt(&worker->description, &worker->game, entry(), error) ||
           fail_in(error, "%s", module);
}

/* A module's flags are known only after its constructors have run. If those have read the machine's
 * clock or entropy, the game must be loaded again. */
static bool start_clock(struct worker *worker, char **argv, struct error *error)
{
    struct wire *wire = worker->mailbox.wire;
    if ((worker->game.flags & RTK_VIRTUAL_CLOCK) && !wire->has_virtual_clock &&
        virtual_clock_was_missed()) {
        wire->has_virtual_clock = true;
        mailbox_start_over(&worker->mailbox, argv);
        return fail(error,
                    "%s reads a clock or entropy as it is loaded, so the worker must start over "
                    "with the virtual clock, and it cannot: %s",
                    argv[1], strerror(errno));
    }
    worker->exported = worker->game;
    virtual_clock_adopt(&worker->game);
    return true;
}

static void greet(struct worker *worker, char **argv)
{
    struct error error;
    if (load_game(worker, argv, &error) && start_clock(worker, argv, &error)) {
        worker->stepping = worker->game.run ? ACTIVITY_RUN : ACTIVITY_STEP;
        wire_put_text(&worker->payload, PLATFORM);
        wire_put_description(&worker->payload, &worker->description);
        send_payload(worker, MESSAGE_HELLO);
    } else {
        send_text(worker, MESSAGE_REFUSAL, error.verdict, error.message);
    }
}

static inline void send_fresh(struct worker *worker, const struct host_state *state,
                              enum channel_kind kind)
{
    const struct channel_list *fresh = &state->fresh[kind];
    for (uint32_t i = 0; i < fresh->count; i++)
        mailbox_send_rows(&worker->mailbox, &state->schema.channels[fresh->items[i]],
                          &state->frame.channels[fresh->items[i]]);
}

static void end_frame(struct worker *worker)
{
    const struct host_state *state = host_state(worker->host);
    send_text(worker, MESSAGE_FRAME, state->end,
              state->end == END_FAILED ? state->failure.message : "");
    mailbox_end_frame(&worker->mailbox);
}

static void send_code(void *context, const void *block, size_t size)
{
    struct worker *worker = context;
    mailbox_send(&worker->mailbox, MESSAGE_CODE, 0, block, size);
}

static void send_build(struct worker *worker)
{
    loaded_code_read_new(&worker->code, -1);
    const struct texts *depends = &host_state(worker->host)->depends;
    for (size_t i = 0; i < depends->count; i++)
        send_text(worker, MESSAGE_DEPENDS, 0, depends->items[i]);
}

static void set_rounding(uint32_t rounding)
{
    static const int modes[ROUNDINGS] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if (rounding != ROUNDING_NEAREST && rounding < ROUNDINGS)
        fesetround(modes[rounding]);
}

static void create(struct worker *worker, uint64_t seed, bool pilot)
{
    assert(!worker->host && worker->setting_count == worker->description.setting_count);
    mailbox_note(&worker->mailbox, worker->game.run ? ACTIVITY_RUN : ACTIVITY_CREATE);
    set_rounding(worker->mailbox.wire->rounding);
    worker->host = host_open(
        &(struct host_setup){&worker->game, &worker->description, worker->settings, seed, pilot});

    const struct host_state *state = host_state(worker->host);
    if (state->end == END_FAILED) {
        send_text(worker, MESSAGE_REFUSAL, state->failure.verdict, state->failure.message);
        return;
    }

    send_build(worker);
    worker->payload.size = 0;
    pack_declaration(&worker->payload, &state->schema);
    send_payload(worker, MESSAGE_SCHEMA);
    send_fresh(worker, state, CHANNEL_OUTPUT);
    end_frame(worker);
}

/* Frames may have been asked for before it was known that the game would end. */
static void begin_frame(struct worker *worker, uint32_t ticket)
{
    worker->in_frame = worker->host && host_state(worker->host)->end == END_NONE &&
                       mailbox_claim(&worker->mailbox, ticket);
    if (worker->in_frame)
        host_begin_frame(worker->host);
}

/* The inputs are committed before each callback that could be the worker's last. */
static void step(struct worker *worker, uint32_t flags)
{
    const struct host_state *state = host_state(worker->host);
    bool drives = flags & STEP_PILOT_DRIVES;
    edges_begin_frame(state->frame.number);
    host_settle_inputs(worker->host);
    send_fresh(worker, state, CHANNEL_OVERRIDE);
    if (!drives)
        send_fresh(worker, state, CHANNEL_INPUT);
    mailbox_commit(&worker->mailbox);

    if (state->schema.pilot) {
        mailbox_note(&worker->mailbox, ACTIVITY_PILOT);
        host_pilot(worker->host, drives);
        send_fresh(worker, state, CHANNEL_PROPOSAL);
        if (drives)
            send_fresh(worker, state, CHANNEL_INPUT);
        mailbox_commit(&worker->mailbox);
    }

    mailbox_note(&worker->mailbox, worker->stepping);
    host_step(worker->host);
    send_fresh(worker, state, CHANNEL_OUTPUT);

    if ((flags & STEP_SAVE) && state->end == END_NONE) {
        mailbox_note(&worker->mailbox, ACTIVITY_SAVE);
        host_save(worker->host, &worker->payload);
        send_payload(worker, MESSAGE_SNAPSHOT);
    }
    end_frame(worker);
}

static void load(struct worker *worker)
{
    uint64_t frame;
    size_t size = worker->payload.size - sizeof frame;
    memcpy(&frame, worker->payload.data + size, sizeof frame);

    mailbox_note(&worker->mailbox, ACTIVITY_LOAD);
    bool loaded = host_load(worker->host, frame, worker->payload.data, size);
    mailbox_send(&worker->mailbox, MESSAGE_LOADED, loaded, NULL, 0);
}

static void take_rows(struct worker *worker, const struct message *message)
{
    const struct channel *channel = &host_state(worker->host)->schema.channels[message->channel];
    size_t size = (size_t)message->count * channel->row_size;
    mailbox_read_into(&worker->mailbox, &worker->rows.data, size);
    mailbox_read_into(&worker->mailbox, &worker->rows.blob, message->size - size);
    worker->rows.count = message->count;
    host_set_rows(worker->host, message->channel, &worker->rows);
}

static void take_setting(struct worker *worker, struct payload *payload)
{
    struct host_setting *setting = APPEND(worker->settings, worker->setting_count);
    setting->number = wire_get_real(payload);
    setting->text = wire_get_text(payload);
}

static void take_file(struct worker *worker)
{
    struct host_setting *setting = &worker->settings[worker->setting_count - 1];
    setting->has_file = true;
    setting->file = worker->payload;
    worker->payload = (struct buffer){0};
    buffer_text(&setting->file); /* a game that takes it for a C string comes to no harm */
}

static void reset(struct worker *worker)
{
    mailbox_note(&worker->mailbox, ACTIVITY_DESTROY);
    if (worker->host)
        host_close(worker->host);
    worker->host = NULL;

    for (size_t i = 0; i < worker->setting_count; i++) {
        free(worker->settings[i].text);
        buffer_free(&worker->settings[i].file);
    }
    free(worker->settings);
    worker->settings = NULL;
    worker->setting_count = 0;
}

static void make_clone(struct worker *worker)
{
    struct error error;
    enum self_copy_result result = mailbox_clone(&worker->mailbox, &worker->endowment, &error);
    if (result == IN_COPY)
        worker->is_clone = true;
    else if (result == IN_ORIGINAL)
        mailbox_send(&worker->mailbox, MESSAGE_CLONED, 0, NULL, 0);
    else
        send_text(worker, MESSAGE_REFUSAL, error.verdict, error.message);
}

static void meet_debugger(const struct worker *worker)
{
    typedef void any_function(void);
    const rtk_game *game = &worker->exported;
    if (!worker->host) {
        retick_callbacks[0] = game->run ? (any_function *)game->run : (any_function *)game->create;
    } else {
        const struct host_state *state = host_state(worker->host);
        if (state->schema.pilot)
            retick_callbacks[0] = (any_function *)game->pilot;
        if (game->run)
            retick_callbacks[2] = (any_function *)state->resumes_at;
        else
            retick_callbacks[state->schema.pilot] = (any_function *)game->step;
    }
    retick_breakpoint();
}

/* False once the supervisor says to quit. */
static bool serve(struct worker *worker)
{
    struct message message;
    mailbox_read(&worker->mailbox, &message, sizeof message);
    if (message.kind == MESSAGE_ROWS) {
        take_rows(worker, &message);
        return true;
    }

    mailbox_read_into(&worker->mailbox, &worker->payload, message.size);
    struct payload payload = {worker->payload.data, worker->payload.size, false};

    if (message.kind == MESSAGE_BEGIN)
        begin_frame(worker, message.count);
    else if (message.kind == MESSAGE_STEP && worker->in_frame)
        step(worker, message.count);
    else if (message.kind == MESSAGE_SETTING)
        take_setting(worker, &payload);
    else if (message.kind == MESSAGE_FILE && worker->settings)
        take_file(worker);
    else if (message.kind == MESSAGE_CREATE)
        create(worker, wire_get_number(&payload), message.count);
    else if (message.kind == MESSAGE_LOAD)
        load(worker);
    else if (message.kind == MESSAGE_RESET)
        reset(worker);
    else if (message.kind == MESSAGE_CLONE)
        make_clone(worker);
    else if (message.kind == MESSAGE_BREAK)
        meet_debugger(worker);
    return message.kind != MESSAGE_QUIT;
}

static void shut_down(struct worker *worker)
{
    reset(worker);

    /* Exit handlers may remove files that the original still needs. */
    if (worker->is_clone) {
        fflush(NULL);
        _Exit(EXIT_SUCCESS);
    }
    loaded_code_free(&worker->code);
    endowment_free(&worker->endowment);
    description_free(&worker->description);
    buffer_free(&worker->payload);
    table_free(&worker->rows);
}

static void load_module(struct worker *worker, const struct worker_hooks *hooks, char **argv)
{
    /* Held from before, in case a build replaces it while its constructors run. */
    int module = is_program(argv[1]) ? -1 : open(argv[1], O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    module = module >= 0 ? seclusion_keep(module) : -1;

    struct error error;
    if (!sanitizer_provide(&worker->mailbox, module, argv, &error)) {
        mailbox_note(&worker->mailbox, ACTIVITY_LOADING);
        send_text(worker, MESSAGE_REFUSAL, error.verdict, error.message);
        return;
    }

    if (worker->mailbox.wire->has_virtual_clock)
        virtual_clock_start_for_game();
    if (hooks->before_loading)
        hooks->before_loading(worker->mailbox.wire);
    greet(worker, argv);
    if (hooks->after_loading)
        hooks->after_loading(&worker->game);

    worker->code = (struct loaded_code){.take = send_code, .context = worker};
    loaded_code_read_new(&worker->code, module);
    if (module >= 0)
        seclusion_close(module);
}

int worker_main(const struct worker_hooks *hooks, int argc, char **argv)
{
    struct worker worker = {0};
    struct error error;
    if (!mailbox_open(&worker.mailbox, &error) || argc != 2) {
        fprintf(stderr, "retick-worker: %s\n", argc == 2 ? error.message : "retick runs this");
        return verdict_exit_code(VERDICT_ERROR);
    }

    seclusion_begin();
    endowment_take_stock(&worker.endowment);

    /* What the game prints before a crash is the most useful. */
    setvbuf(stdout, NULL, _IOLBF, 0);

    load_module(&worker, hooks, argv);
    while (serve(&worker))
        continue;
    shut_down(&worker);
    return EXIT_SUCCESS;
}
