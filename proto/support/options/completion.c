#include "manual.h"

/* What follows the part for each command, which sets `options`, `valued` (those that take a value),
 * `choices` (for the value at hand) and `games` (whether an operand is a game). Where it offers
 * nothing, bash offers files. */
static const char offers[] = "    if [[ $valued == *\" $previous \"* ]]; then\n"
                             "        words=$choices\n"
                             "    elif [[ $word == -* ]]; then\n"
                             "        words=$options\n"
                             "    elif [[ $games && $word != */* ]]; then\n"
                             "        words=$(\"$1\" games 2>/dev/null | cut -d ' ' -f 1)\n"
                             "    fi\n"
                             "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                             "}\n";

static void add_options(struct buffer *out, const struct command *command, const char *variable,
                        bool only_valued)
{
    buffer_print(out, "        %s=' ", variable);
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        if (only_valued && !spec->argument)
            continue;
        buffer_print(out, "--%s ", spec->name);
        if (spec->letter)
            buffer_print(out, "-%c ", spec->letter);
    }
    buffer_add_text(out, "'\n");
}

/* An argument such as table|jsonl|csv lists its values. */
static void add_choices(struct buffer *out, const struct option_spec *spec)
{
    const char *choices = spec->argument;
    if (!choices || !strchr(choices, '|') ||
        choices[strspn(choices, "abcdefghijklmnopqrstuvwxyz0123456789|")])
        return;

    buffer_print(out, "        [[ $previous != --%s ]] || choices='", spec->name);
    for (; *choices; choices++)
        buffer_add_char(out, *choices == '|' ? ' ' : *choices);
    buffer_add_text(out, "'\n");
}

static void add_command(struct buffer *out, const struct command *command)
{
    buffer_print(out, "    %s)\n", command->name ? command->name : "*");
    add_options(out, command, "options", false);
    add_options(out, command, "valued", true);

    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++)
        add_choices(out, spec);
    if (command->operands && strstr(command->operands, "GAME"))
        buffer_add_text(out, "        games=yes\n");
    buffer_add_text(out, "        ;;\n");
}

static void add_command_names(struct buffer *out, const struct program *program)
{
    buffer_add_text(out, "    if ((COMP_CWORD == 1)); then\n"
                         "        options='--help --version' games='' words='");
    for (const struct command *const *command = program->commands; *command; command++)
        buffer_print(out, " %s", (*command)->name);
    buffer_add_text(out, "'\n    fi\n");
}

void completion_for_program(struct buffer *out, const struct program *program)
{
    bool has_commands = program->commands[0]->name != NULL;
    buffer_print(out, "# bash completion for %s\n_%s() {\n", program->name, program->name);
    buffer_add_text(
        out, "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
             "    local options='' valued='' choices='' games='' words=''\n"
             "    case ${COMP_WORDS[1]} in\n");
    for (const struct command *const *command = program->commands; *command; command++)
        add_command(out, *command);
    buffer_add_text(out, "    esac\n");

    if (has_commands)
        add_command_names(out, program);
    buffer_add_text(out, offers);
    buffer_print(out, "complete -o default -F _%s %s\n", program->name, program->name);
}
