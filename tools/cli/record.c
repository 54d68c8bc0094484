#include "replay/record.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "commands.h"
#include "interrupt.h"
#include "replay/inspect/info.h"
#include "replay/sweep.h"
#include "session_options.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/escape.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "output",
     .letter = 'o',
     .argument = "TRACE|DIR",
     .required = true,
     .help = "The trace to write; or with --seeds or --vary, the folder for them all."},
    {.name = "frames",
     .argument = "N",
     .help = "Make frames 0 to N, unless the game finishes first. By default 3600 new ones, or as "
             "many as a longer script has; with --until, a million."},
    {.name = "seed",
     .argument = "S",
     .help = "The game's seed, and that of --random. By default 0."},
    {.name = "seeds", .argument = "A..B", .help = "Record a trace with each of these seeds."},
    {.name = "vary",
     .argument = "NAME=A,B,C",
     .repeats = true,
     .help = "Record a trace with each of these values of a setting, in every combination."},
    {.name = "inputs",
     .argument = "FILE",
     .help = "Play a script, in CSV or JSON Lines. - is stdin."},
    {.name = "pilot",
     .help = "Let the game's autopilot play. Other inputs override it field by field."},
    {.name = "random", .help = "Play at random, within each input's range."},
    {.name = "until",
     .argument = "'PATH OP VALUE'",
     .help = "Stop after the first new frame in which this holds. OP is ==, !=, <, <=, > or >=."},
    FROM_OPTION,
    {.name = "replay", .help = "With --from: replay it from frame 0, not from a keyframe."},
    {.name = "keyframes",
     .argument = "N",
     .help = "Take a snapshot every N frames. By default 1024; 0 is never."},
    {.name = "lean", .help = "Keep only inputs and digests: small enough for git."},
    {.name = "digests",
     .argument = "N",
     .help = "The same, with digests of every N frames and not 256. With 1, a difference is found "
             "to its frame."},
    FORCE_OPTION,
    JOBS_OPTION,
    GAME_COMMAND_OPTION,
    {0},
};

static bool read_request(const struct arguments *arguments, struct record_request *request,
                         struct session_start *start, struct error *error)
{
    *request = (struct record_request){
        .last_frame = FRAMES_UNSTATED,
        .script = option_text(arguments, "inputs"),
        .random = option_given(arguments, "random"),
        .until = option_text(arguments, "until"),
        .progress = progress_show,
    };
    if (!option_natural(arguments, "frames", 0, MAX_FRAME, &request->last_frame, error) ||
        !read_session_start(arguments, start, error))
        return false;

    request->options = start->options;
    request->origin = start->origin.trace ? &start->origin : NULL;
    return request->last_frame >= start->origin.frame ||
           fail(error, "--frames counts from frame 0, so here it must be at least %" PRIu64,
                start->origin.frame);
}

static void write_info(struct json_writer *json, const char *path)
{
    struct error error;
    struct info info = {0};
    struct trace *trace = trace_open(path, &error);
    if (trace && info_measure(&info, trace, &error))
        info_write(json, &info);
    info_free(&info);
    trace_close(trace);
}

static void print_written(const struct arguments *arguments, struct output *output,
                          const char *path, const struct record_result *result)
{
    const struct outcome *outcome = &result->outcome;
    if (output->is_json) {
        write_info(&output->json, path);
        write_text(&output->json, "verdict", verdict_name(outcome->verdict));
        write_difference(&output->json, "first", &outcome->first);
        if (option_given(arguments, "until"))
            write_bool(&output->json, "met", result->met);
    } else {
        struct stat status;
        print_plain(&output->text, "%s: %s at frame %" PRIu64 " (%.1f s), ", path,
                    end_name(result->end), outcome->frames,
                    (double)outcome->frames / outcome->frames_per_second);
        print_size(&output->text, stat(path, &status) == 0 ? (uint64_t)status.st_size : 0);
        buffer_add_char(&output->text, '\n');
    }
}

static void mention_outcome(const char *speaker, const struct outcome *outcome)
{
    if (outcome->fault.found)
        print_message("%s: frame %" PRIu64 ": %s", speaker, outcome->fault.frame,
                      outcome->fault.message);
    for (size_t i = 0; i < outcome->notes.count; i++)
        print_message("%s: %s", speaker, outcome->notes.items[i]);
}

static void mention_idle_options(const struct arguments *arguments,
                                 const struct record_result *result)
{
    if (option_given(arguments, "replay") && !option_given(arguments, "from"))
        print_message("retick: --replay has no effect without --from");
    if (option_given(arguments, "keyframes") && option_given(arguments, "lean"))
        print_message("retick: --keyframes has no effect, as a lean trace has none");
    else if (option_given(arguments, "keyframes") && !result->has_snapshots)
        print_message("retick: --keyframes has no effect, as the game has no save()");
    if (option_given(arguments, "random") && !result->has_inputs)
        print_message("retick: --random has no effect, as the game has no inputs");
}

static int record_one(const struct arguments *arguments, const struct record_request *request,
                      struct error *error)
{
    struct record_result result;
    record_session(request, &result);
    progress_hide();

    int code = verdict_exit_code(result.outcome.verdict);
    if (result.written) {
        struct output output;
        output_begin(&output, arguments);
        print_written(arguments, &output, request->options.destination.path, &result);
        output_end(&output);
        mention_outcome("retick", &result.outcome);
        mention_idle_options(arguments, &result);
        if (option_given(arguments, "jobs"))
            print_message("retick: --jobs has no effect without --seeds or --vary");
    } else {
        code = print_unwritten(arguments, &result.outcome, error);
    }
    outcome_free(&result.outcome);
    return code;
}

static bool read_sweep(const struct arguments *arguments, struct sweep_request *request,
                       struct error *error)
{
    if (request->each.origin)
        return fail(error, "--from goes on with one trace's seed and settings, so it cannot be "
                           "given with --seeds or --vary");
    if (same_text(request->each.script, "-"))
        return fail(error, "a sweep plays its script many times, so that must be a file");
    if (option_given(arguments, "seed") && option_given(arguments, "seeds"))
        return fail(error, "give --seed or --seeds, and not both");

    keep_output_away(arguments, &request->each.options.launch);
    request->first_seed = request->last_seed = request->each.options.seed;
    if (option_given(arguments, "seeds"))
        request->last_seed = UINT64_MAX;
    return read_jobs(arguments, &request->jobs, error) &&
           option_range(arguments, "seeds", &request->first_seed, &request->last_seed, error);
}

static void print_swept(const struct arguments *arguments, struct output *output,
                        const struct swept *swept)
{
    if (output->is_json)
        write_object(&output->json, NULL);

    if (swept->result.written)
        print_written(arguments, output, swept->path, &swept->result);
    else if (output->is_json)
        write_outcome(&output->json, &swept->result.outcome);
    else
        report_outcome(&output->text, terminal_style(), &swept->result.outcome);

    if (output->is_json) {
        write_texts(&output->json, "varied", &swept->values);
        write_end(&output->json);
    }
}

static int print_sweep(const struct arguments *arguments, const struct sweep *sweep)
{
    enum verdict verdict = VERDICT_MATCH;
    size_t written = 0;
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_array(&output.json, "traces");
    for (const struct swept *swept = sweep->items; swept < sweep->items + sweep->count; swept++) {
        if (swept->begun)
            print_swept(arguments, &output, swept);
        verdict = verdict_worst(verdict, swept->result.outcome.verdict);
        written += swept->result.written;
        print_result(&output.text);
    }

    if (output.is_json) {
        write_end(&output.json);
        write_text(&output.json, "verdict", verdict_name(verdict));
    } else {
        buffer_print(&output.text, "\n%zu of %zu traces recorded\n", written, sweep->count);
    }
    output_end(&output);

    for (const struct swept *swept = sweep->items; swept < sweep->items + sweep->count; swept++) {
        if (swept->result.written)
            mention_outcome(swept->path, &swept->result.outcome);
    }
    if (sweep->items->result.written)
        mention_idle_options(arguments, &sweep->items->result);
    return verdict_exit_code(verdict);
}

static int record_many(const struct arguments *arguments, const struct record_request *each,
                       struct error *error)
{
    struct texts varied = option_texts(arguments, "vary");
    struct sweep_request request = {.each = *each, .varied = &varied};
    struct sweep sweep = {0};
    int code = read_sweep(arguments, &request, error) && sweep_record(&request, &sweep, error)
                   ? print_sweep(arguments, &sweep)
                   : COMMAND_FAILED;
    sweep_free(&sweep);
    texts_free(&varied);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct record_request request;
    struct session_start start = {0};
    int code = COMMAND_FAILED;

    if (read_request(arguments, &request, &start, error)) {
        bool is_sweep = option_given(arguments, "seeds") || option_given(arguments, "vary");
        request.stop = stop_on_signals();
        code = (is_sweep ? record_many : record_one)(arguments, &request, error);
    }

    session_start_free(&start);
    return code;
}

const struct command record_command = {
    .name = "record",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Run a game and record it to a trace",
    .details =
        "GAME is an installed game's name, or a module's path. Ctrl-C leaves a complete trace. "
        "If the game crashes, hangs or fails, the trace ends with that frame's inputs and the "
        "exit code is 1.",
    .example = "retick record ./pong.so --random --frames 6000 -o game.rtk\n"
               "retick record ./pong.so --from game.rtk@1200 --inputs moves.csv -o other.rtk\n"
               "retick record ./pong.so --pilot --seeds 1..10 --vary speed=1,2,4 -o sweep/",
    .options = {options, running_options},
    .run = run,
};
