#include "replay/explore/explore.h"

#include <inttypes.h>

#include "commands.h"
#include "interrupt.h"
#include "replay/report/summary.h"
#include "session/installation.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"
#include "trace/format.h"

#define DEFAULT_FRAMES 3600

static const struct option_spec options[] = {
    {.name = "seeds",
     .argument = "A..B",
     .required = true,
     .help = "Play once with each of these seeds. A.. goes on until Ctrl-C."},
    {.name = "output",
     .letter = 'o',
     .argument = "DIR",
     .required = true,
     .help = "The folder for the traces that go wrong, each as GAME-SEED.rtk."},
    {.name = "frames", .argument = "N", .help = "Play this many frames of each. By default 3600."},
    {.name = "pilot", .help = "Let the autopilot play, and disturb it at random."},
    {.name = "lean", .help = "Keep only inputs and digests."},
    {.name = "force", .help = "Replace traces that are there."},
    NEVER_OPTION,
    JOBS_OPTION,
    GAME_COMMAND_OPTION,
    {0},
};

static bool read_request(const struct arguments *arguments, struct explore_request *request,
                         struct error *error)
{
    *request = (struct explore_request){
        .options.pilot = option_given(arguments, "pilot"),
        .options.destination = {option_text(arguments, "output"), option_given(arguments, "force"),
                                option_given(arguments, "lean"), DEFAULT_KEYFRAME_INTERVAL},
        .last_seed = UINT64_MAX,
        .last_frame = DEFAULT_FRAMES,
        .stop = stop_on_signals(),
        .progress = progress_show,
    };
    if (!read_launch(arguments, &request->options.launch, error))
        return false;
    keep_output_away(arguments, &request->options.launch);
    return read_jobs(arguments, &request->jobs, error) &&
           option_range(arguments, "seeds", &request->first_seed, &request->last_seed, error) &&
           option_natural(arguments, "frames", 0, MAX_FRAME, &request->last_frame, error);
}

static void write_exploration(struct json_writer *json, const struct exploration *exploration)
{
    const struct results *findings = &exploration->findings;
    write_text(json, "verdict", verdict_name(results_verdict(findings)));
    if (findings->message)
        write_text(json, "message", findings->message);
    write_natural(json, "runs", exploration->runs);
    write_natural(json, "frames", exploration->frames);

    write_array(json, "traces");
    for (size_t i = 0; i < findings->count; i++) {
        write_object(json, NULL);
        write_natural(json, "seed", exploration->seeds[i]);
        write_outcome(json, &findings->outcomes[i]);
        write_end(json);
    }
    write_end(json);
    write_groups(json, findings);
}

static void report_exploration(struct buffer *out, const struct exploration *exploration)
{
    const struct results *findings = &exploration->findings;
    for (size_t i = 0; i < findings->count; i++)
        report_outcome(out, terminal_style(), &findings->outcomes[i]);

    buffer_print(out, "%s%" PRIu64 " run%s, %" PRIu64 " frames: %zu went wrong\n",
                 findings->count ? "\n" : "", exploration->runs, exploration->runs == 1 ? "" : "s",
                 exploration->frames, findings->count);
    report_groups(out, terminal_style(), findings);
}

static int print_exploration(const struct arguments *arguments,
                             const struct exploration *exploration)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_exploration(&output.json, exploration);
    else
        report_exploration(&output.text, exploration);
    output_end(&output);

    if (exploration->findings.message)
        print_message("retick: %s", exploration->findings.message);
    return verdict_exit_code(results_verdict(&exploration->findings));
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct explore_request request;
    char *module = read_request(arguments, &request, error)
                       ? find_module(arguments->operands[0], error)
                       : NULL;
    if (!module)
        return COMMAND_FAILED;

    struct texts assignments = {0};
    read_assignments(arguments, &assignments);
    request.options.assignments = &assignments;
    request.options.launch.module = module;

    struct query_rules rules = {0};
    read_query_rules(arguments, &rules);
    request.rules = &rules;

    struct exploration exploration;
    int code = explore(&request, &exploration, error) ? print_exploration(arguments, &exploration)
                                                      : COMMAND_FAILED;
    exploration_free(&exploration);
    query_rules_free(&rules);
    texts_free(&assignments);
    free(module);
    return code;
}

const struct command explore_command = {
    .name = "explore",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Play at random over many seeds, and keep the traces that go wrong",
    .details =
        "It keeps those in which the game failed, crashed, hung or published a NaN. The exit "
        "code is 1 if there are any. Ctrl-C ends the search and reports.",
    .example = "retick explore ./pong.so --seeds 1..1000 -o found/",
    .options = {options, running_options},
    .run = run,
};
