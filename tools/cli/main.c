#include <signal.h>

#include "commands.h"
#include "files/sources.h"
#include "git_bisect.h"

static const struct command *const commands[] = {
    &record_command, &play_command,   &verify_command,  &diff_command,
    &info_command,   &dump_command,   &view_command,    &fields_command,
    &check_command,  &bless_command,  &history_command, &merge_command,
    &why_command,    &bisect_command, &debug_command,   &explore_command,
    &cover_command,  &shrink_command, &sql_command,     &audit_command,
    &call_command,   &rows_command,   &games_command,   NULL,
};

/* Those of the manual, in README.md. */
static const struct heading headings[] = {
    {"Start", &record_command},        {"Bring a game", &fields_command},
    {"Keep it in CI", &bless_command}, {"Find a cause", &why_command},
    {"Search", &explore_command},      {"Drive it from a program", &call_command},
    {"The games", &games_command},     {0},
};

static const struct program retick = {
    .name = "retick",
    .summary = "Records deterministic games, runs the recordings again, and says what changed.",
    .commands = commands,
    .headings = headings,
    .failure_code = failure_code,
};

int main(int argc, char **argv)
{
    /* A file that grows past its limit is then a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);

    /* If this was inherited as ignored, a worker's exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);

    sources_enable();
    return program_main(&retick, argc, argv);
}
