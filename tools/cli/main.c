#include <signal.h>

#include "commands.h"
#include "files/sources.h"
#include "git_bisect.h"

static const struct command *const commands[] = {
    &record_command,
    &play_command,
    &verify_command,
    &diff_command,
    &bless_command,
    &audit_command,
    &check_command,
    &why_command,
    &debug_command,
    &bisect_command,
    &explore_command,
    &shrink_command,
    &history_command,
    &merge_command,
    &info_command,
    &dump_command,
    &rows_command,
    &view_command,
    &sql_command,
    &call_command,
    &games_command,
    &fields_command,
    NULL,
};

static const struct program retick = {
    .name = "retick",
    .summary = "Records deterministic games, runs the recordings again, and says what changed.",
    .commands = commands,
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
