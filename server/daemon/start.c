#include "start.h"

#include <inttypes.h>
#include <unistd.h>

#include "core/nearest.h"
#include "trace/format.h"
#include "trace_names.h"

static char *find_game(const struct daemon *daemon, const char *game, struct error *error)
{
    char *module = modules_find(daemon->options.modules, game, error);
    if (module)
        return module;

    struct nearest nearest = {.typed = game};
    for (size_t i = 0; i < daemon->games.count; i++)
        nearest_offer(&nearest, daemon->games.items[i]);
    error_set(error, VERDICT_ERROR,
              "%.100s is not an installed game, nor one that retickd was given with --game", game);
    nearest_append(&nearest, error);
    return NULL;
}

static void explain_outcome(const struct outcome *outcome, struct error *error)
{
    const struct difference *first = outcome->first.field ? &outcome->first : &outcome->fault;
    if (outcome->message || !first->found)
        error_set(error, outcome->verdict, "%s", outcome->message ? outcome->message : "");
    else if (first->field)
        error_set(error, outcome->verdict,
                  "the game does not repeat the trace: %s differs at frame %" PRIu64, first->field,
                  first->frame);
    else
        error_set(error, outcome->verdict, "at frame %" PRIu64 ", %s", first->frame,
                  first->message);
    error->no_module = outcome->no_module;
}

static bool resume(struct start *start, const struct live_session_options *options,
                   const struct trace *trace, struct error *error)
{
    struct outcome outcome = {0};
    struct origin origin = {trace, start->frame, start->replay, .clone = start->clone};
    start->clone = NULL;
    bool resumed = live_session_resume(&start->live, options, &origin, &outcome);
    if (!resumed)
        explain_outcome(&outcome, error);
    if (start->refusal)
        texts_add(&start->notes, "%s, so the fork was replayed", start->refusal);
    for (size_t i = 0; i < outcome.notes.count; i++)
        texts_add(&start->notes, "%s", outcome.notes.items[i]);
    outcome_free(&outcome);
    return resumed;
}

/* The rings would otherwise come into memory page by page for minutes, which looks like a leak. */
static void touch_rings(const struct wire *wire)
{
    const volatile uint8_t *bytes = (const uint8_t *)wire;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t at = 0; at < sizeof *wire; at += page)
        (void)bytes[at];
}

static bool try_start(struct start *start, struct launch launch, const struct trace *trace,
                      struct error *error)
{
    struct live_session_options options = {
        .launch = launch,
        .destination = {.path = start->path,
                        .lean = start->lean,
                        .keyframe_interval = DEFAULT_KEYFRAME_INTERVAL},
        .assignments = &start->assignments,
        .seed = start->seed,
        .pilot = start->pilot,
        .drop_pilot = start->drop_pilot,
    };
    struct live_session *live = &start->live;
    bool started =
        trace ? resume(start, &options, trace, error) : live_session_start(live, &options, error);
    start->code = started ? RPC_DISK : RPC_VERDICT;

    if (started && writer_publish(live->recorder.writer, error)) {
        touch_rings(live->session->link.process.wire);
        return true;
    }
    live_session_close(live);
    return false;
}

static bool start_named(struct start *start, struct launch launch, const struct trace *trace,
                        struct error *error)
{
    if (!trace_path_is_taken(start->path) && try_start(start, launch, trace, error))
        return true;

    if (trace_path_is_taken(start->path)) {
        start->code = RPC_NAME_TAKEN;
        error_set(error, VERDICT_ERROR, "%s is already there; choose another name", start->path);
    }
    return false;
}

static bool start_game(struct start *start, const struct daemon *daemon, const char *game,
                       const struct trace *trace, struct error *error)
{
    struct launch launch = daemon->options.launch;
    char *module = find_game(daemon, game, error);
    launch.module = module;
    start->code = RPC_NO_GAME;
    if (!module)
        return false;

    /* Another daemon with the same folder may take a chosen name while the game starts. */
    bool chooses = !start->path;
    bool started;
    do {
        if (chooses) {
            free(start->path);
            start->path = trace_path_unused(daemon->folder, game, start->id);
        }
        started = start_named(start, launch, trace, error);
    } while (!started && chooses && start->code == RPC_NAME_TAKEN);

    free(module);
    return started;
}

bool start_anew(struct start *start, const struct daemon *daemon, struct error *error)
{
    return start_game(start, daemon, start->game, NULL, error);
}

bool start_from_trace(struct start *start, const struct daemon *daemon, const struct trace *trace,
                      struct error *error)
{
    /* What follows damage is lost, and that must not pass unnoticed. A cut is as expected. */
    bool is_damaged = !trace->whole && trace->flaw.verdict == VERDICT_DAMAGED;
    uint64_t last = trace_last_complete_frame(trace);
    start->code = RPC_VERDICT;
    if (is_damaged && start->frame > last)
        return fail_as(error, VERDICT_DAMAGED, "%s; give a frame up to that one",
                       trace->flaw.message);

    if (start->frame == LAST_COMPLETE_FRAME)
        start->frame = last;
    start->code = RPC_NO_FRAME;
    if (start->frame > last)
        return fail(error, "there is no complete frame %" PRIu64 ": the last is %" PRIu64 "%s",
                    start->frame, last,
                    trace->being_written ? ", as the trace is still being written" : "");
    return start_game(start, daemon, trace->header.game, trace, error);
}

bool start_unrecorded(struct start *start, const struct daemon *daemon, const struct trace *trace,
                      struct error *error)
{
    struct launch launch = daemon->options.launch;
    char *module = find_game(daemon, trace->header.game, error);
    launch.module = module;
    start->path = copy_text("/dev/null");
    start->code = RPC_NO_GAME;
    bool started = module && try_start(start, launch, trace, error);
    free(module);
    return started;
}

bool start_from_file(struct start *start, const struct daemon *daemon, struct error *error)
{
    char *path = trace_path_to_open(daemon->folder, start->origin);
    struct trace *trace = trace_open(path, error);
    start->code = RPC_VERDICT;
    bool started =
        (trace && start_from_trace(start, daemon, trace, error)) || fail_in(error, "%s", path);
    if (started && trace->being_written)
        texts_add(&start->notes, "%s %s", path, trace->flaw.message);
    trace_close(trace);
    free(path);
    return started;
}

void start_list_unrecorded(const struct start *start, struct texts *assignments)
{
    for (size_t i = 0; i < start->assignments.count; i++) {
        const char *assignment = start->assignments.items[i];
        char *name = copy_span(assignment, strcspn(assignment, "="));
        const struct recorded_setting *recorded =
            header_setting(&start->live.session->header, name);
        if (!recorded || (recorded->is_file && !recorded->embedded))
            texts_add(assignments, "%s", assignment);
        free(name);
    }
}

void start_free(struct start *start)
{
    live_session_close(&start->live);
    texts_free(&start->assignments);
    session_close(start->clone);
    free(start->refusal);
    texts_free(&start->notes);
    free(start->path);
    free(start->game);
    free(start->origin);
}
