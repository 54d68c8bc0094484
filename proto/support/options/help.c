#include "help.h"

enum {
    WIDTH = 80,
    COMMAND_COLUMN = 12,
    OPTION_COLUMN = 28,
};

/* Fills lines with the words of the text, from `column` on, and ends the last one. */
static void wrap(struct buffer *out, const char *text, size_t column, size_t indent)
{
    for (bool line_begun = false; *text;) {
        size_t length = strcspn(text, " \n");
        if (line_begun && column + 1 + length > WIDTH) {
            buffer_add_char(out, '\n');
            column = 0;
            line_begun = false;
        }

        size_t gap = line_begun ? 1 : indent - column;
        buffer_print(out, "%*s%.*s", (int)gap, "", (int)length, text);
        column += gap + length;
        line_begun = true;

        text += length;
        if (*text == '\n') {
            buffer_add_char(out, '\n');
            column = 0;
            line_begun = false;
        }
        text += *text != '\0';
    }
    buffer_add_char(out, '\n');
}

/* Goes on from a term that began at `start` with its meaning, in a second column. */
static void define(struct buffer *out, size_t start, const char *meaning, size_t indent)
{
    size_t column = out->size - start;
    if (column + 2 > indent) {
        buffer_add_char(out, '\n');
        column = 0;
    }
    wrap(out, meaning, column, indent);
}

void help_for_program(struct buffer *out, const struct program *program)
{
    const char *example = program->commands[0]->example;
    buffer_print(out, "Usage: %s COMMAND [OPTION]...\n\n", program->name);
    wrap(out, program->summary, 0, 0);

    const struct heading only_heading[] = {{"Commands", program->commands[0]}, {0}};
    const struct heading *heading = program->headings ? program->headings : only_heading;
    for (const struct command *const *command = program->commands; *command; command++) {
        if (*command == heading->first)
            buffer_print(out, "\n%s:\n", heading++->text);

        size_t start = out->size;
        buffer_print(out, "  %s", (*command)->name);
        define(out, start, (*command)->summary, COMMAND_COLUMN);
    }
    buffer_print(out, "\nFor example:\n  %.*s\n", (int)strcspn(example, "\n"), example);
    buffer_print(out, "\n%s COMMAND --help tells more.\n", program->name);
}

static void print_usage(struct buffer *out, const struct program *program,
                        const struct command *command)
{
    buffer_print(out, "Usage: %s", program->name);
    if (command->name)
        buffer_print(out, " %s", command->name);
    if (command->operands)
        buffer_print(out, " %s", command->operands);

    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        if (spec->required && spec->letter)
            buffer_print(out, " -%c %s", spec->letter, spec->argument);
        else if (spec->required)
            buffer_print(out, " --%s %s", spec->name, spec->argument);
    }
    buffer_add_text(out, " [OPTION]...\n");
}

static void print_option(struct buffer *out, const struct option_spec *spec)
{
    size_t start = out->size;
    buffer_add_text(out, "  ");
    if (spec->letter)
        buffer_print(out, "-%c, ", spec->letter);
    buffer_print(out, "--%s", spec->name);
    if (spec->argument)
        buffer_print(out, " %s%s", spec->argument, spec->repeats ? "..." : "");
    define(out, start, spec->help, OPTION_COLUMN);
}

void help_for_command(struct buffer *out, const struct program *program,
                      const struct command *command)
{
    print_usage(out, program, command);
    buffer_print(out, "\n%s.\n", command->summary);
    if (command->details) {
        buffer_add_char(out, '\n');
        wrap(out, command->details, 0, 0);
    }

    buffer_add_text(out, "\nOptions:\n");
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++)
        print_option(out, spec);

    buffer_add_text(out, "\nExample:\n");
    for (const char *line = command->example; *line;) {
        size_t length = strcspn(line, "\n");
        buffer_print(out, "  %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}
