#include "record.h"

#include <inttypes.h>

#include "inputs/condition.h"
#include "inputs/random_inputs.h"
#include "inputs/script.h"
#include "trace/format.h"

enum {
    DEFAULT_FRAMES = 3600,
};

struct run {
    const struct record_request *request;
    struct live_session live;
    struct script *script;
    struct condition until;
    struct feed feed;
};

static bool next_inputs(void *context, uint64_t frame, const struct rows **given,
                        struct error *error)
{
    struct run *run = context;
    const struct header *header = &run->live.session->header;
    if (run->request->random)
        random_inputs(run->live.inputs, &header->schema, header->seed, frame);
    if (run->script && !script_play(run->script, frame, run->live.inputs, error))
        return false;

    *given = inputs_take(run->live.inputs);
    return true;
}

static uint64_t choose_last_frame(const struct run *run, uint64_t start)
{
    if (run->request->last_frame != FRAMES_UNSTATED)
        return run->request->last_frame;

    uint64_t last = start + (run->request->until ? DEFAULT_FRAMES_UNTIL : DEFAULT_FRAMES);
    uint64_t scripted = run->script ? script_last_frame(run->script) : 0;
    return scripted > last ? scripted : last;
}

/* Everything that the user gave is checked here, before the trace gets its name. */
static bool prepare(struct run *run, struct texts *notes, struct error *error)
{
    const struct record_request *request = run->request;
    const struct session *session = run->live.session;
    const struct schema *schema = &session->header.schema;
    uint64_t start = session->frame.number;

    if (request->until && !condition_parse(&run->until, schema, request->until, error))
        return fail_in(error, "--until");
    if (request->random && !weights_check(schema, error))
        return false;
    if (request->script) {
        run->script = script_open(request->script, schema, run->live.inputs, start + 1, error);
        if (!run->script)
            return false;
        if (script_lines_passed_over(run->script))
            texts_add(notes,
                      "the script's lines up to frame %" PRIu64 " were passed over, as those "
                      "frames come from the trace",
                      start);
    }

    const struct trace *from = request->origin ? request->origin->trace : NULL;
    if (from && end_is_fault(from->end) && start + 1 == from->last_frame)
        texts_add(notes,
                  "this goes on from frame %" PRIu64
                  ", without the inputs with which the game %s in the "
                  "next; retick verify tells whether it still does",
                  start, end_name(from->end));

    run->feed = (struct feed){next_inputs, run, schema->pilot, choose_last_frame(run, start)};
    return recorder_go_live(&run->live.recorder, error);
}

static bool is_there(const struct run *run)
{
    return run->request->until && condition_holds(&run->until, &run->live.session->frame);
}

static bool watch(void *context, const struct session *session, bool new_frame)
{
    const struct run *run = context;
    const struct record_request *request = run->request;
    if (request->progress && (!new_frame || session->frame.number % CHUNK_FRAMES == 0))
        request->progress((double)session->frame.number / (double)run->feed.last_frame);
    return !(new_frame && is_there(run)) && !(request->stop && *request->stop);
}

static bool play(struct run *run, struct outcome *outcome)
{
    struct source source = live_session_source(
        &run->live, run->feed, (struct source_options){.watch = watch, .context = run});
    run_alone(&source, outcome);
    return !outcome->message;
}

static bool begin(struct run *run, struct outcome *outcome)
{
    const struct record_request *request = run->request;
    if (request->origin)
        return live_session_resume(&run->live, &request->options, request->origin, outcome);

    struct error error;
    if (live_session_start(&run->live, &request->options, &error))
        return true;
    outcome_fail(outcome, &error);
    return false;
}

static void conclude(struct run *run, struct record_result *result)
{
    struct session *session = run->live.session;
    struct outcome *outcome = &result->outcome;
    struct error error;

    result->end = session->end == END_NONE ? END_STOPPED : session->end;
    outcome->frames = outcome->reached = session->frame.number;
    outcome->frames_per_second = session->header.schema.frames_per_second;
    result->has_snapshots = session->description.has_snapshots;
    for (uint32_t i = 0; i < session->header.schema.count; i++)
        result->has_inputs |= session->header.schema.channels[i].kind == CHANNEL_INPUT;
    result->met = !end_is_fault(session->end) && is_there(run);
    if (run->request->until && !result->met && !end_is_fault(session->end))
        texts_add(&outcome->notes, "%s never came true", run->request->until);

    if (!session_quit(session, &error))
        texts_add(&outcome->notes, "after the last frame, %s", error.message);
}

void record_session(const struct record_request *request, struct record_result *result)
{
    struct run run = {.request = request};
    struct error error;
    *result = (struct record_result){0};

    if (begin(&run, &result->outcome)) {
        result->written = prepare(&run, &result->outcome.notes, &error) &&
                          play(&run, &result->outcome) && live_session_end(&run.live, &error);
        if (result->written)
            conclude(&run, result);
        else if (!result->outcome.message)
            outcome_fail(&result->outcome, &error);
    }

    script_close(run.script);
    condition_free(&run.until);
    live_session_close(&run.live);
}

char *trace_path_in(const char *folder, const char *game, const char *name)
{
    struct buffer path = {0};
    buffer_print(&path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    for (const char *at = game; *at; at++)
        buffer_add(&path, *at == '/' || *at == '.' ? "_" : at, 1);
    buffer_print(&path, "-%s.rtk", name);
    return buffer_text(&path);
}
