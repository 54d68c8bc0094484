#include "manual.h"

#include <ctype.h>

/* So that roff takes none of it for a request, and what is copied from the page can be run. */
static void add_span(struct buffer *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '-')
            buffer_add_text(out, "\\-");
        else if (text[i] == '\'')
            buffer_add_text(out, "\\(aq");
        else if (text[i] == '\\')
            buffer_add_text(out, "\\e");
        else if (text[i] == '.' && out->data[out->size - 1] == '\n')
            buffer_add_text(out, "\\&.");
        else
            buffer_add_char(out, text[i]);
    }
}

static void add_text(struct buffer *out, const char *before, const char *text, const char *after)
{
    buffer_add_text(out, before);
    add_span(out, text, strlen(text));
    buffer_add_text(out, after);
}

/* Each line that is not empty, after a request. */
static void add_lines(struct buffer *out, const char *request, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (length) {
            buffer_add_text(out, request);
            add_span(out, text, length);
            buffer_add_char(out, '\n');
        }
        text += length + (text[length] != '\0');
    }
}

static void add_option_name(struct buffer *out, const struct option_spec *spec)
{
    add_text(out, "\\fB\\-\\-", spec->name, "\\fR");
    if (spec->argument)
        add_text(out, " \\fI", spec->argument, spec->repeats ? "\\fR..." : "\\fR");
}

static void add_synopsis(struct buffer *out, const struct program *program,
                         const struct command *command)
{
    add_text(out, "\\fB", program->name, "");
    if (command->name)
        add_text(out, " ", command->name, "");
    buffer_add_text(out, "\\fR");
    if (command->operands)
        add_text(out, " \\fI", command->operands, "\\fR");

    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        if (spec->required) {
            buffer_add_char(out, ' ');
            add_option_name(out, spec);
        }
    }
    buffer_add_text(out, " [\\fIOPTION\\fR]...\n");
}

static void add_command(struct buffer *out, const struct command *command)
{
    add_text(out, "", command->summary, ".\n");
    if (command->details)
        add_lines(out, ".PP\n", command->details);

    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        buffer_add_text(out, ".TP\n");
        if (spec->letter)
            buffer_print(out, "\\fB\\-%c\\fR, ", spec->letter);
        add_option_name(out, spec);
        add_text(out, "\n", spec->help, "\n");
    }

    buffer_add_text(out, ".PP\nExample:\n.IP\n.EX\n");
    add_lines(out, "", command->example);
    buffer_add_text(out, ".EE\n");
}

static void add_heading(struct buffer *out, const struct program *program)
{
    buffer_add_text(out, ".TH ");
    for (const char *letter = program->name; *letter; letter++)
        buffer_add_char(out, (char)toupper((unsigned char)*letter));
    buffer_add_text(out, " 1 \"\" \"retick " RTK_VERSION "\"\n.nh\n.ad l\n");
    add_text(out, ".SH NAME\n", program->name, "");
    add_text(out, " \\- ", program->summary, "\n");
}

void manual_for_program(struct buffer *out, const struct program *program)
{
    bool has_commands = program->commands[0]->name != NULL;
    add_heading(out, program);
    buffer_add_text(out, ".SH SYNOPSIS\n");
    for (const struct command *const *command = program->commands; *command; command++) {
        buffer_add_text(out, command == program->commands ? "" : ".br\n");
        add_synopsis(out, program, *command);
    }

    buffer_add_text(out, has_commands ? ".SH COMMANDS\n" : ".SH DESCRIPTION\n");
    for (const struct command *const *command = program->commands; *command; command++) {
        if ((*command)->name)
            add_text(out, ".SS ", (*command)->name, "\n");
        add_command(out, *command);
    }

    buffer_add_text(out, ".SH EXIT STATUS\n"
                         ".TP\n0\nAll is well.\n"
                         ".TP\n1\nWhat was examined behaves differently, or badly.\n"
                         ".TP\n2\nIt could not be judged, or the command was wrong.\n"
                         ".SH SEE ALSO\n"
                         "The manual, in \\fIshare/doc/retick\\fR of the same prefix.\n");
}
