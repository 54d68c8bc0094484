#include "replay/explore/explore.h"

#include <math.h>

#include "commands.h"
#include "interrupt.h"
#include "replay/explore/report.h"
#include "session/installation.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"
#include "trace/format.h"

enum {
    DEFAULT_FRAMES = 3600,
    DEFAULT_MEGABYTES = 2048,
    MOST_MEGABYTES = 1 << 24,
    MOST_SECONDS = 1000000000,
};

static const struct option_spec options[] = {
    {.name = "seeds",
     .argument = "A..B",
     .help = "Play once with each of these seeds. A.. goes on until Ctrl-C."},
    {.name = "output",
     .letter = 'o',
     .argument = "DIR",
     .required = true,
     .help = "The folder for the traces that are kept."},
    {.name = "frames",
     .argument = "N",
     .help = "Play this many frames of each; by default 3600. With --guided, this many in all."},
    {.name = "pilot", .help = "Let the autopilot play, and disturb it at random."},
    {.name = "lean", .help = "Keep only inputs and digests."},
    {.name = "force", .help = "Replace traces that are there."},
    NEVER_OPTION,
    JOBS_OPTION,
    GAME_COMMAND_OPTION,
    {.name = "guided", .help = "Remember states that differ, and play on from promising ones."},
    {0},
};

static const struct option_spec guided_options[] = {
    {.name = "seconds", .argument = "N", .help = "With --guided: search for this long."},
    {.name = "seed", .argument = "S", .help = "The seed of the search and its game. By default 0."},
    {.name = "from",
     .argument = "TRACE|DIR",
     .repeats = true,
     .help = "Start from every frame of these traces, and not from a new game."},
    {.name = "goal",
     .argument = "'PATH OP VALUE'",
     .help = "End with a trace in which this comes true. OP is ==, !=, <, <=, > or >=."},
    {.name = "maximize",
     .argument = "PATH",
     .repeats = true,
     .help = "Prefer states in which this is high, summed over its rows. A later one decides "
             "between equals."},
    {.name = "minimize", .argument = "PATH", .repeats = true, .help = "The same for a low one."},
    {.name = "cell",
     .argument = "PATH[=SIZE]",
     .repeats = true,
     .help = "A state is new if these values are, together, in steps of that size. By default they "
             "are the position that the inputs move, and labels."},
    {.name = "keep-new", .help = "Also keep the traces that add coverage."},
    {.name = "memory",
     .argument = "MB",
     .help = "The most that the archive, its snapshots and its clones take. By default 2048."},
    {0},
};

static bool read_seeds(const struct arguments *arguments, struct explore_request *request,
                       struct error *error)
{
    if (option_given(arguments, "seeds")) {
        request->last_seed = UINT64_MAX;
        return (!option_given(arguments, "seed") ||
                fail(error, "give --seed or --seeds, and not both")) &&
               option_range(arguments, "seeds", &request->first_seed, &request->last_seed, error);
    }
    if (!option_given(arguments, "guided"))
        return fail(error, "explore needs --seeds A..B, or --guided");

    bool good = option_natural(arguments, "seed", 0, UINT64_MAX, &request->first_seed, error);
    request->last_seed = request->first_seed;
    return good;
}

static bool read_request(const struct arguments *arguments, struct explore_request *request,
                         struct error *error)
{
    *request = (struct explore_request){
        .options.pilot = option_given(arguments, "pilot"),
        .options.destination = {option_text(arguments, "output"), option_given(arguments, "force"),
                                option_given(arguments, "lean"), DEFAULT_KEYFRAME_INTERVAL},
        .stop = stop_on_signals(),
    };
    for (const struct option_spec *option = guided_options; option->name; option++) {
        if (option_given(arguments, option->name) && !option_given(arguments, "guided"))
            return fail(error, "--%s needs --guided", option->name);
    }
    if (!read_launch(arguments, &request->options.launch, error))
        return false;
    keep_output_away(arguments, &request->options.launch);
    return read_jobs(arguments, &request->jobs, error) && read_seeds(arguments, request, error);
}

static int finish(struct output *output, const struct exploration *exploration)
{
    output_end(output);
    if (exploration->findings.message)
        print_message("retick: %s", exploration->findings.message);
    return verdict_exit_code(results_verdict(&exploration->findings));
}

static int run_random(const struct arguments *arguments, const struct explore_request *common,
                      struct error *error)
{
    struct random_request request = {*common, DEFAULT_FRAMES, progress_show};
    struct exploration exploration = {0};
    int code = COMMAND_FAILED;
    if (option_natural(arguments, "frames", 0, MAX_FRAME, &request.last_frame, error) &&
        explore(&request, &exploration, error)) {
        struct output output;
        output_begin(&output, arguments);
        if (output.is_json)
            write_exploration(&output.json, &exploration);
        else
            report_exploration(&output.text, terminal_style(), &exploration);
        code = finish(&output, &exploration);
    }
    exploration_free(&exploration);
    return code;
}

static bool read_limits(const struct arguments *arguments, struct guided_request *request,
                        struct error *error)
{
    uint64_t megabytes = DEFAULT_MEGABYTES;
    request->seconds = INFINITY;
    request->frames = UINT64_MAX;
    bool good = option_real(arguments, "seconds", 0, MOST_SECONDS, &request->seconds, error) &&
                option_natural(arguments, "frames", 1, UINT64_MAX, &request->frames, error) &&
                option_natural(arguments, "memory", 1, MOST_MEGABYTES, &megabytes, error);
    request->memory = megabytes << 20;
    return good;
}

static bool read_aims(const struct arguments *arguments, struct wishes *wishes, struct error *error)
{
    for (size_t i = 0; i < arguments->option_count; i++) {
        const struct given_option *option = &arguments->options[i];
        bool is_minimized = strcmp(option->spec->name, "minimize") == 0;
        if (!is_minimized && strcmp(option->spec->name, "maximize") != 0)
            continue;
        if (wishes->aim_count == MAX_AIMS)
            return fail(error, "--maximize and --minimize can be given %d times in all", MAX_AIMS);
        wishes->aims[wishes->aim_count++] = (struct wished_aim){option->value, is_minimized};
    }
    return true;
}

static int run_guided(const struct arguments *arguments, const struct explore_request *common,
                      struct error *error)
{
    struct texts cells = option_texts(arguments, "cell");
    struct texts from = option_texts(arguments, "from");
    struct guided_request request = {
        .common = *common,
        .wishes = {&cells, .goal = option_text(arguments, "goal")},
        .from = &from,
        .keep_new = option_given(arguments, "keep-new"),
        .tell = progress_tell,
    };

    struct guided_result result = {0};
    int code = COMMAND_FAILED;
    if (read_aims(arguments, &request.wishes, error) && read_limits(arguments, &request, error) &&
        explore_guided(&request, &result, error)) {
        if (option_given(arguments, "force"))
            texts_add(&result.exploration.findings.notes,
                      "--force has no effect, as a guided search gives each trace a new name");

        struct output output;
        output_begin(&output, arguments);
        if (output.is_json)
            write_guided(&output.json, &request, &result);
        else
            report_guided(&output.text, terminal_style(), &request, &result);
        code = finish(&output, &result.exploration);
    }
    progress_hide();
    guided_result_free(&result);
    texts_free(&cells);
    texts_free(&from);
    return code;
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

    int code =
        (option_given(arguments, "guided") ? run_guided : run_random)(arguments, &request, error);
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
    .summary = "Play a game at random or by a guided search, and keep what goes wrong",
    .details = "It keeps the traces in which the game failed, crashed, hung, published a NaN or "
               "violated a rule. The exit code is 1 if there are any. Ctrl-C ends the search and "
               "reports. A guided search goes on from what is in its folder.",
    .example =
        "retick explore ./pong.so --seeds 1..1000 -o found/\n"
        "retick explore ./pong.so --guided --seconds 60 --from traces/ --keep-new -o found/\n"
        "retick explore race --guided --goal 'car[0].lap >= 2' -o lap/",
    .options = {options, guided_options, running_options},
    .run = run,
};
