#include "shared_options.h"

#include <sys/stat.h>

#include "replay/suite/parallel.h"
#include "terminal.h"

const struct option_spec running_options[] = {
    {.name = "set",
     .argument = "NAME=VALUE",
     .repeats = true,
     .help = "Give a setting of the game's. retick games GAME lists them."},
    {.name = "timeout",
     .argument = "SECONDS",
     .help = "The game has hung when one frame takes this long; create() gets 30 times as long. "
             "By default 10, or off under a runner. 0 is off."},
    {.name = "runner",
     .argument = "'COMMAND'",
     .help = "Run the game's process under this shell command, such as valgrind."},
    {.name = "worker",
     .argument = "PATH",
     .help = "Use this retick-worker, such as one built for another architecture."},
    {.name = "game-output",
     .help =
         "Show all that the game prints. A command that runs it many times otherwise shows only "
         "its last lines, with a fault."},
    {0},
};

const struct option_spec comparing_options[] = {
    {.name = "only",
     .argument = "PATTERN",
     .repeats = true,
     .help = "Compare nothing but this, as in ball, ball.position or ball[3].*."},
    {.name = "ignore", .argument = "PATTERN", .repeats = true, .help = "Do not compare this."},
    {.name = "tolerance",
     .argument = "PATTERN=ABSOLUTE",
     .repeats = true,
     .help = "Let these values be this far apart; rotations, this many degrees."},
    {0},
};

bool read_jobs(const struct arguments *arguments, unsigned *jobs, struct error *error)
{
    /* A runner may be a debugger, which needs the terminal to itself. */
    uint64_t count = option_given(arguments, "runner") ? 1 : available_cores();
    bool good = option_natural(arguments, "jobs", 1, MAX_JOBS, &count, error);
    *jobs = (unsigned)count;
    return good;
}

bool read_launch(const struct arguments *arguments, struct launch *launch, struct error *error)
{
    *launch = (struct launch){
        .runner = option_text(arguments, "runner"),
        .worker = option_text(arguments, "worker"),
    };
    launch->timeout = launch->runner ? 0 : DEFAULT_TIMEOUT;
    return option_real(arguments, "timeout", 0, LONGEST_TIMEOUT, &launch->timeout, error);
}

void keep_output_away(const struct arguments *arguments, struct launch *launch)
{
    launch->quiet = !option_given(arguments, "game-output");
}

/* Anything but one trace, named by itself. */
static bool names_many(const struct arguments *arguments)
{
    struct stat status;
    return arguments->operand_count != 1 ||
           (stat(arguments->operands[0], &status) == 0 && S_ISDIR(status.st_mode));
}

void read_assignments(const struct arguments *arguments, struct texts *assignments)
{
    size_t place = 0;
    for (const char *text; (text = option_next(arguments, "set", &place));)
        texts_add(assignments, "%s", text);
}

bool read_rules(const struct arguments *arguments, struct rules *rules, struct error *error)
{
    for (size_t i = 0; i < arguments->option_count; i++) {
        const char *name = arguments->options[i].spec->name;
        const char *value = arguments->options[i].value;
        bool good = true;
        if (strcmp(name, "only") == 0)
            good = rules_add(rules, RULE_ONLY, value, error);
        else if (strcmp(name, "ignore") == 0)
            good = rules_add(rules, RULE_IGNORE, value, error);
        else if (strcmp(name, "tolerance") == 0)
            good = add_tolerance(rules, value, error);
        if (!good)
            return fail_in(error, "--%s", name);
    }
    return true;
}

void read_query_rules(const struct arguments *arguments, struct query_rules *rules)
{
    for (size_t i = 0; i < arguments->option_count; i++) {
        const char *name = arguments->options[i].spec->name;
        if (strcmp(name, "never") == 0 || strcmp(name, "sometimes") == 0)
            query_rules_add(rules, name[0] == 's', NULL, arguments->options[i].value, NULL);
    }
}

bool read_modules(const struct arguments *arguments, const char *option, struct launch launch,
                  struct modules *modules, struct error *error)
{
    size_t place = 0;
    for (const char *module; (module = option_next(arguments, option, &place));) {
        if (!modules_add(modules, module, launch, error))
            return false;
    }
    return true;
}

bool read_baseline(const struct arguments *arguments, const struct suite *suite,
                   struct modules *baseline, struct error *error)
{
    if (option_given(arguments, "resync") && !option_given(arguments, "baseline"))
        return fail(error, "--resync needs the old build: give it with --baseline");
    if (read_modules(arguments, "baseline", suite->launch, baseline, error))
        return true;

    /* No other commit would do better, so there is no use in git's skipping this one. */
    error->no_module = false;
    return fail_in(error, "--baseline");
}

bool read_traces(const struct arguments *arguments, struct suite *suite, struct error *error)
{
    suite_init(suite);
    suite->progress = progress_show;
    read_assignments(arguments, &suite->assignments);
    read_query_rules(arguments, &suite->query_rules);
    if (!read_launch(arguments, &suite->launch, error) ||
        !read_rules(arguments, &suite->rules, error))
        return false;
    if (names_many(arguments))
        keep_output_away(arguments, &suite->launch);

    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (!suite_add(suite, arguments->operands[i], error))
            return false;
    }
    return true;
}

bool read_suite(const struct arguments *arguments, struct suite *suite, struct error *error)
{
    return read_traces(arguments, suite, error) &&
           read_modules(arguments, "game", suite->launch, &suite->modules, error);
}

bool read_suite_of_one(const struct arguments *arguments, struct suite *suite, struct error *error)
{
    return read_suite(arguments, suite, error) &&
           (suite->count == 1 || fail(error, "%s holds %zu traces; name one of them",
                                      arguments->operands[0], suite->count));
}

struct trace *open_operand(const char *path, struct error *error)
{
    struct trace *trace = trace_open(path, error);
    if (!trace)
        error_locate(error, "%s", path);
    return trace;
}
