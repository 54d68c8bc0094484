#include "replay/bisect/bisect.h"

#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "interrupt.h"
#include "replay/git.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "good",
     .argument = "REV",
     .required = true,
     .help = "A commit at which the traces match."},
    {.name = "bad",
     .argument = "REV",
     .help = "A later one at which they do not. By default the working tree, with its uncommitted "
             "changes."},
    {.name = "build",
     .argument = "COMMAND",
     .help = "The shell command that builds the game, from the top of a fresh checkout. A script "
             "may need none."},
    {.name = "game",
     .argument = "PATH_IN_TREE",
     .required = true,
     .repeats = true,
     .help = "The module that it makes, or a program."},
    {.name = "game-command",
     .argument = "'COMMAND'",
     .repeats = true,
     .stands_for = "game",
     .prefix = COMMAND_PREFIX,
     .help = "In place of that: the shell command that starts a program, from the top of the "
             "checkout."},
    {.name = "keep",
     .argument = "PATH_IN_TREE",
     .repeats = true,
     .help = "A library, a folder or a wildcard that the game needs. All else is removed; but "
             "without this, a script or a command keeps all of its checkout."},
    {.name = "overlay",
     .argument = "DIR",
     .help = "Copy what this folder holds into each checkout, such as a wrapper that the history "
             "lacks."},
    {.name = "against-good",
     .help = "Compare with the good end's build instead of the recordings."},
    {.name = "resync",
     .help = "The same, but start each frame from that build's state, and so pass over commits "
             "that only changed rounding."},
    {.name = "rules",
     .help = "Find the commit that broke a rule never or sometimes, and compare nothing. The next "
             "two imply it."},
    NEVER_OPTION,
    SOMETIMES_OPTION,
    SPLIT_OPTION,
    {.name = "hunks",
     .help = "Go on inside the commit, to the fewest hunks that make the same first difference."},
    {.name = "all",
     .help = "List every commit that changed behavior, each compared with the one before it. This "
             "builds them all."},
    {.name = "rebuild", .help = "Reuse no earlier build, as after a change of compiler."},
    JOBS_OPTION,
    {0},
};

/* The line that tells how it went is longer, and takes its place. */
static void begin(const char *commit)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "%.*s ...\r", SHORT_COMMIT, commit);
}

static void tell(const char *line)
{
    print_message("%s", line);
}

static void read_texts(const struct arguments *arguments, const char *option, struct texts *texts)
{
    size_t place = 0;
    for (const char *text; (text = option_next(arguments, option, &place));)
        texts_add(texts, "%s", text);
}

/* `error` is NULL if the bisection did its job. */
static int print_bisection(const struct arguments *arguments, const struct bisection *bisection,
                           const struct error *error)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json && error) {
        write_text(&output.json, "verdict", verdict_name(error->verdict));
        write_text(&output.json, "message", error->message);
    }
    if (output.is_json)
        bisection_write(&output.json, bisection);
    else if (!error)
        bisection_report(&output.text, terminal_style(), bisection);
    output_end(&output);

    if (error)
        print_message("retick: %s", error->message);
    return error ? verdict_exit_code(error->verdict) : EXIT_SUCCESS;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct bisect_request request = {
        .good = option_text(arguments, "good"),
        .bad = option_text(arguments, "bad"),
        .recipe.command = option_given(arguments, "build") ? option_text(arguments, "build") : "",
        .recipe.overlay = option_text(arguments, "overlay"),
        .against_good = option_given(arguments, "against-good"),
        .resync = option_given(arguments, "resync"),
        .split = option_given(arguments, "split"),
        .rules = option_given(arguments, "rules") || option_given(arguments, "never") ||
                 option_given(arguments, "sometimes"),
        .hunks = option_given(arguments, "hunks"),
        .all = option_given(arguments, "all"),
        .rebuild = option_given(arguments, "rebuild"),
        .begin = begin,
        .tell = tell,
    };
    if (request.rules && (request.against_good || request.resync)) {
        print_message("retick: --%s has no effect, as --rules compares nothing",
                      request.resync ? "resync" : "against-good");
        request.against_good = request.resync = false;
    }
    read_texts(arguments, "game", &request.recipe.games);
    read_texts(arguments, "keep", &request.recipe.keep);

    struct suite suite;
    struct bisection bisection = {0};
    bool good = read_traces(arguments, &suite, error) && read_jobs(arguments, &request.jobs, error);
    keep_output_away(arguments, &suite.launch);
    suite.progress = NULL; /* a line for each commit shows it */
    suite.stop = stop_on_signals();
    good = good && bisect(&suite, &request, &bisection, error);
    int code = print_bisection(arguments, &bisection, good ? NULL : error);

    bisection_free(&bisection);
    suite_free(&suite);
    texts_free(&request.recipe.games);
    texts_free(&request.recipe.keep);
    return code;
}

const struct command bisect_command = {
    .name = "bisect",
    .operands = "TRACE|DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Find the commit, frame and field in which the game's behavior changed",
    .details =
        "Run it in the game's git repository. Each commit is built in a worktree of its own, "
        "so your checkout is left alone, and its modules are kept for the next time.",
    .example = "retick bisect traces/ --good v1.2 --bad HEAD --build make --game build/pong.so",
    .options = {options, comparing_options, running_options},
    .run = run,
};
