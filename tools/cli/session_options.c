#include "session_options.h"

#include <inttypes.h>
#include <unistd.h>

#include "session/installation.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"
#include "trace/format.h"

static bool read_config(struct session_start *start, struct error *error)
{
    char *path = config_find(start->from->path);
    bool good = !path || config_load(&start->config, path, error);
    free(path);
    start->origin.rules = &start->config.rules;
    return good;
}

static bool read_origin(const struct arguments *arguments, struct session_start *start,
                        struct error *error)
{
    const char *text = option_text(arguments, "from");
    const char *at = strrchr(text, '@');
    struct origin *origin = &start->origin;
    bool has_frame =
        at && access(text, F_OK) != 0 && parse_natural(at + 1, strlen(at + 1), &origin->frame);

    char *path = copy_span(text, has_frame ? (size_t)(at - text) : strlen(text));
    origin->trace = start->from = open_operand(path, error);
    free(path);
    if (!origin->trace)
        return false;

    if (!has_frame)
        origin->frame = trace_last_complete_frame(origin->trace);
    origin->replay = option_given(arguments, "replay");

    if (option_given(arguments, "seed") && start->options.seed != origin->trace->header.seed)
        return fail(error, "--seed cannot differ from that of the trace, %" PRIu64,
                    origin->trace->header.seed);
    return read_config(start, error);
}

bool read_session_start(const struct arguments *arguments, struct session_start *start,
                        struct error *error)
{
    struct live_session_options *live = &start->options;
    live->destination = (struct destination){
        .path = option_text(arguments, "output"),
        .replace = option_given(arguments, "force"),
        .lean = option_given(arguments, "lean") || option_given(arguments, "digests"),
        .keyframe_interval = DEFAULT_KEYFRAME_INTERVAL,
    };
    live->pilot = option_given(arguments, "pilot");
    live->assignments = &start->assignments;
    read_assignments(arguments, &start->assignments);

    if (!read_launch(arguments, &live->launch, error) ||
        !option_natural(arguments, "seed", 0, UINT64_MAX, &live->seed, error) ||
        !option_natural(arguments, "digests", 1, CHUNK_FRAMES, &live->destination.digest_interval,
                        error) ||
        !option_natural(arguments, "keyframes", 0, MAX_FRAME, &live->destination.keyframe_interval,
                        error))
        return false;

    live->launch.module = start->module = find_module(arguments->operands[0], error);
    return start->module &&
           (!option_given(arguments, "from") || read_origin(arguments, start, error));
}

void session_start_free(struct session_start *start)
{
    free(start->module);
    texts_free(&start->assignments);
    trace_close(start->from);
    config_free(&start->config);
}

int print_unwritten(const struct arguments *arguments, struct outcome *outcome, struct error *error)
{
    if (outcome->message || !outcome->path) {
        error_set(error, outcome->verdict, "%s",
                  outcome->message ? outcome->message : outcome->fault.message);
        return COMMAND_FAILED;
    }

    print_message("retick: this build does not repeat the trace, so it cannot go on from it");
    return print_results(arguments, terminal_style(),
                         &(struct results){.outcomes = outcome, .count = 1});
}
