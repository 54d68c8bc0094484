#include "commands.h"

#include "files/sources.h"

static const struct command *const commands[] = {
    &log_command,
#ifdef HAVE_ASSIMP
    &map_command, &check_command, &clips_command,
#endif
    NULL,
};

int main(int argc, char **argv)
{
    static const struct program program = {
        .name = "retick-import",
        .summary = "Turns logs into traces, and levels and animations into files for the games",
        .commands = commands,
    };

    sources_enable();
    return program_main(&program, argc, argv);
}
