#include "options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "core/float_text.h"
#include "core/nearest.h"
#include "help.h"
#include "manual.h"
#include "text/json_writer.h"
#include "text/message.h"

static const struct option_spec everywhere[] = {
    {.name = "json", .help = "Print the result as JSON."},
    {.name = "help", .help = "Show this help.", .letter = 'h'},
};

const struct option_spec *command_option(const struct command *command, size_t place)
{
    for (size_t i = 0; i < COUNT_OF(command->options); i++) {
        for (const struct option_spec *spec = command->options[i]; spec && spec->name; spec++) {
            if (place-- == 0)
                return spec;
        }
    }
    return place < COUNT_OF(everywhere) ? &everywhere[place] : NULL;
}

const char *option_next(const struct arguments *arguments, const char *name, size_t *place)
{
    while (*place < arguments->option_count) {
        const struct given_option *given = &arguments->options[(*place)++];
        if (strcmp(given->spec->name, name) == 0)
            return given->value;
    }
    return NULL;
}

const char *option_text(const struct arguments *arguments, const char *name)
{
    return option_next(arguments, name, &(size_t){0});
}

bool option_given(const struct arguments *arguments, const char *name)
{
    return option_text(arguments, name) != NULL;
}

bool parse_natural(const char *text, size_t length, uint64_t *number)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned digit = (unsigned)(text[i] - '0');
        if (digit > 9 || sum > (UINT64_MAX - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    *number = sum;
    return length > 0;
}

struct texts option_texts(const struct arguments *arguments, const char *name)
{
    struct texts texts = {0};
    size_t place = 0;
    for (const char *text; (text = option_next(arguments, name, &place));)
        texts_add(&texts, "%s", text);
    return texts;
}

bool option_natural(const struct arguments *arguments, const char *name, uint64_t min, uint64_t max,
                    uint64_t *number, struct error *error)
{
    const char *text = option_text(arguments, name);
    if (!text || (parse_natural(text, strlen(text), number) && *number >= min && *number <= max))
        return true;
    return fail(error, "--%s is \"%s\", but must be a whole number from %" PRIu64 " to %" PRIu64,
                name, text, min, max);
}

bool option_real(const struct arguments *arguments, const char *name, double min, double max,
                 double *number, struct error *error)
{
    const char *text = option_text(arguments, name);
    if (!text)
        return true;

    char *end;
    *number = strtod(text, &end);
    if (end != text && !*end && *number >= min && *number <= max)
        return true;
    return fail(error, "--%s is \"%s\", but must be a number from %s to %s", name, text,
                float_text(min, false).text, float_text(max, false).text);
}

bool option_range(const struct arguments *arguments, const char *name, uint64_t *first,
                  uint64_t *last, struct error *error)
{
    const char *text = option_text(arguments, name);
    if (!text)
        return true;

    const char *dots = strstr(text, "..");
    size_t length = dots ? (size_t)(dots - text) : strlen(text);
    const char *end = dots ? dots + 2 : text;
    bool good = (dots && length == 0) || parse_natural(text, length, first);
    good = good && ((dots && !*end) || parse_natural(end, strlen(end), last));
    if (good && *first <= *last)
        return true;
    return fail(error, "--%s is \"%s\", but must be a range that runs upward, such as 100..200",
                name, text);
}

bool option_choice(const struct arguments *arguments, const char *name, const char *const *names,
                   size_t count, size_t *choice, struct error *error)
{
    const char *text = option_text(arguments, name);
    if (!text)
        return true;

    error_set(error, VERDICT_ERROR, "--%s is \"%s\", but must be ", name, text);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(text, names[i]) == 0) {
            *choice = i;
            return true;
        }
        error_append(error, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    }
    return false;
}

/* The word is --name, --name=value, -x or -xvalue. Sets `attached` to its value, or NULL. */
static const struct option_spec *find_option(const struct command *command, const char *word,
                                             const char **attached, struct error *error)
{
    bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    char *name = copy_span(start, strcspn(start, "="));
    struct nearest nearest = {.typed = name};

    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        if (is_long ? strcmp(spec->name, name) == 0 : spec->letter == start[0])
            break;
        nearest_offer(&nearest, spec->name);
    }

    if (is_long)
        *attached = start[strlen(name)] ? start + strlen(name) + 1 : NULL;
    else
        *attached = start[1] ? start + 1 : NULL;
    if (!spec)
        error_set(error, VERDICT_ERROR, "there is no option %s%s; did you mean --%s?",
                  is_long ? "--" : "-", name, nearest.best);
    free(name);
    return spec;
}

static void stand_in(const struct command *command, const struct option_spec *spec,
                     const char *value, struct arguments *arguments)
{
    texts_add(&arguments->prefixed, "%s%s", spec->prefix, value);
    const char *prefixed = arguments->prefixed.items[arguments->prefixed.count - 1];
    if (!spec->stands_for[0]) {
        *APPEND(arguments->operands, arguments->operand_count) = NULL;
        memmove(arguments->operands + 1, arguments->operands,
                (arguments->operand_count - 1) * sizeof *arguments->operands);
        arguments->operands[0] = prefixed;
    }

    const struct option_spec *other;
    for (size_t i = 0; (other = command_option(command, i)); i++) {
        if (strcmp(other->name, spec->stands_for) == 0)
            *APPEND(arguments->options, arguments->option_count) =
                (struct given_option){other, prefixed};
    }
}

/* Moves `words` on to the last word that it took. */
static bool parse_option(const struct command *command, char ***words, struct arguments *arguments,
                         struct error *error)
{
    const char *value;
    const struct option_spec *spec = find_option(command, **words, &value, error);
    if (!spec)
        return false;

    if (!spec->argument && value)
        return fail(error, "--%s takes no value", spec->name);
    if (spec->argument && !value && !(value = *++*words))
        return fail(error, "--%s needs a value: %s", spec->name, spec->argument);
    if (spec->argument && !spec->repeats && option_given(arguments, spec->name))
        return fail(error, "--%s is given twice", spec->name);

    *APPEND(arguments->options, arguments->option_count) =
        (struct given_option){spec, value ? value : ""};
    if (spec->stands_for)
        stand_in(command, spec, value, arguments);
    return true;
}

static bool parse(const struct command *command, char **words, struct arguments *arguments,
                  struct error *error)
{
    bool options_ended = false;
    for (; *words; words++) {
        if (options_ended || (*words)[0] != '-' || !(*words)[1])
            *APPEND(arguments->operands, arguments->operand_count) = *words;
        else if (strcmp(*words, "--") == 0)
            options_ended = true;
        else if (!parse_option(command, &words, arguments, error))
            return false;
    }
    return true;
}

static bool check_complete(const struct command *command, const struct arguments *arguments,
                           struct error *error)
{
    if (arguments->operand_count < command->min_operands)
        return fail(error, "%s must be given", command->operands);
    if (arguments->operand_count > command->max_operands)
        return fail(error, "\"%s\" is one argument too many",
                    arguments->operands[command->max_operands]);

    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        if (!spec->required || option_given(arguments, spec->name))
            continue;
        if (spec->letter)
            return fail(error, "-%c %s must be given", spec->letter, spec->argument);
        return fail(error, "--%s %s must be given", spec->name, spec->argument);
    }
    return true;
}

void print_result(struct buffer *result)
{
    if (result->size)
        fwrite(result->data, 1, result->size, stdout);
    result->size = 0;
}

static int print_help(const struct program *program, const struct command *command)
{
    struct buffer help = {0};
    if (command)
        help_for_command(&help, program, command);
    else
        help_for_program(&help, program);
    print_result(&help);
    buffer_free(&help);
    return EXIT_SUCCESS;
}

static int print_about(const struct program *program,
                       void (*describe)(struct buffer *out, const struct program *program))
{
    struct buffer text = {0};
    describe(&text, program);
    print_result(&text);
    buffer_free(&text);
    return EXIT_SUCCESS;
}

static int run_command(const struct program *program, const struct command *command, char **words,
                       bool json, struct error *error)
{
    struct arguments arguments = {.json = json};
    bool parsed = parse(command, words, &arguments, error);
    int code = COMMAND_FAILED;
    if (parsed && option_given(&arguments, "help")) {
        code = print_help(program, command);
    } else if (parsed && check_complete(command, &arguments, error)) {
        code = command->run(&arguments, error);
    } else {
        error_append(error, " (see %s%s%s --help)", program->name, command->name ? " " : "",
                     command->name ? command->name : "");
    }

    free(arguments.operands);
    free(arguments.options);
    texts_free(&arguments.prefixed);
    return code;
}

static const struct command *find_command(const struct program *program, const char *name,
                                          struct error *error)
{
    struct nearest nearest = {.typed = name};
    for (const struct command *const *command = program->commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        nearest_offer(&nearest, (*command)->name);
    }
    error_set(error, VERDICT_ERROR, "there is no command %s", name);
    nearest_append(&nearest, error);
    return NULL;
}

static bool is_word(const char *word, const char *wanted)
{
    return word && strcmp(word, wanted) == 0;
}

static int dispatch(const struct program *program, char **words, bool json, struct error *error)
{
    if (is_word(words[0], "--version")) {
        printf("%s %s\n", program->name, RTK_VERSION);
        return EXIT_SUCCESS;
    }
    if (is_word(words[0], "--manual"))
        return print_about(program, manual_for_program);
    if (is_word(words[0], "--completion"))
        return print_about(program, completion_for_program);
    if (!program->commands[0]->name)
        return run_command(program, program->commands[0], words, json, error);

    if (is_word(words[0], "--json"))
        words++;
    if (!words[0]) {
        error_set(error, VERDICT_ERROR, "a command must be given (see %s --help)", program->name);
        return COMMAND_FAILED;
    }

    bool help = is_word(words[0], "--help") || is_word(words[0], "-h") || is_word(words[0], "help");
    if (help && !words[1])
        return print_help(program, NULL);

    const struct command *command = find_command(program, words[help], error);
    if (!command)
        return COMMAND_FAILED;
    return help ? print_help(program, command)
                : run_command(program, command, words + 1, json, error);
}

static void print_json_error(const struct error *error)
{
    struct buffer out = {0};
    struct json_writer json = {.out = &out};
    write_object(&json, NULL);
    write_text(&json, "verdict", verdict_name(error->verdict));
    write_text(&json, "message", error->message);
    write_end(&json);
    buffer_add_char(&out, '\n');
    print_result(&out);
    buffer_free(&out);
}

static int code_for(const struct program *program, char **words, const struct error *error)
{
    return program->failure_code ? program->failure_code(words, error)
                                 : verdict_exit_code(error->verdict);
}

/* Were stderr closed, the next file to be opened would take its place, and get what games print. */
static void keep_stderr_taken(void)
{
    int file = fcntl(STDERR_FILENO, F_GETFD) < 0 ? open("/dev/null", O_WRONLY) : STDERR_FILENO;
    if (file >= 0 && file != STDERR_FILENO) {
        dup2(file, STDERR_FILENO);
        close(file);
    }
}

int program_main(const struct program *program, int argc, char **argv)
{
    keep_stderr_taken();

    /* Looked for first, so that even a mistake in the other options is reported as JSON. */
    bool json = false;
    for (int i = 1; i < argc && !is_word(argv[i], "--"); i++)
        json |= is_word(argv[i], "--json");

    struct error error = {.verdict = VERDICT_ERROR};
    int code = dispatch(program, argv + (argc > 0), json, &error);
    if (code == COMMAND_FAILED) {
        print_error(program->name, &error);
        if (json)
            print_json_error(&error);
        code = code_for(program, argv, &error);
    }

    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_message("%s: cannot write the result: %s", program->name, strerror(errno));
        return code_for(program, argv, &(struct error){.verdict = VERDICT_ERROR});
    }
    return code;
}
