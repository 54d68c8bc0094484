#include "commands.h"

#include "files/sources.h"

static const struct command *const commands[] = {
    &map_command,
    &check_command,
    &clips_command,
    NULL,
};

int main(int argc, char **argv)
{
    static const struct program program = {
        .name = "retick-import",
        .summary = "Turns levels and animations into the files that retick's games load",
        .commands = commands,
    };

    sources_enable();
    return program_main(&program, argc, argv);
}
