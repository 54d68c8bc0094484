#include "replay/inspect/games.h"

#include "commands.h"
#include "session/installation.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/escape.h"
#include "text/message.h"

static const struct option_spec options[] = {
    GAME_COMMAND_OPTION,
    {0},
};

static int describe_game(const struct arguments *arguments, struct launch launch,
                         struct error *error)
{
    struct texts assignments = {0};
    struct game_facts facts;
    read_assignments(arguments, &assignments);

    bool learned = game_facts_learn(&facts, arguments->operands[0], launch, &assignments, error);
    if (learned) {
        struct output output;
        output_begin(&output, arguments);
        if (output.is_json)
            game_facts_write(&output.json, &facts);
        else
            game_facts_report(&output.text, &facts);
        output_end(&output);
    }
    game_facts_free(&facts);
    texts_free(&assignments);
    return learned ? EXIT_SUCCESS : COMMAND_FAILED;
}

static void list_game(struct output *output, const struct game_facts *facts)
{
    const struct description *description = &facts->session->description;
    if (output->is_json) {
        write_object(&output->json, NULL);
        game_facts_write(&output->json, facts);
        write_end(&output->json);
    } else {
        print_plain(&output->text, "%-10s %s", description->name,
                    description->summary ? description->summary : "");
        buffer_add_char(&output->text, '\n');
    }
}

static int list_games(const struct arguments *arguments, struct launch launch)
{
    struct texts names = {0};
    struct output output;
    int code = EXIT_SUCCESS;
    installed_games(&names);
    output_begin(&output, arguments);
    if (output.is_json)
        write_array(&output.json, "games");

    for (size_t i = 0; i < names.count; i++) {
        struct game_facts facts;
        struct error error;
        if (game_facts_learn(&facts, names.items[i], launch, NULL, &error)) {
            list_game(&output, &facts);
        } else {
            print_message("retick: %s", error.message);
            code = verdict_exit_code(error.verdict);
        }
        game_facts_free(&facts);
    }

    if (output.is_json)
        write_end(&output.json);
    output_end(&output);
    texts_free(&names);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct launch launch;
    if (!read_launch(arguments, &launch, error))
        return COMMAND_FAILED;
    return arguments->operand_count ? describe_game(arguments, launch, error)
                                    : list_games(arguments, launch);
}

const struct command games_command = {
    .name = "games",
    .operands = "[GAME]",
    .max_operands = 1,
    .summary = "List the installed games, or tell of one's settings and channels",
    .example = "retick games\nretick games ./pong.so",
    .options = {options, running_options},
    .run = run,
};
