cli_sources = files(
    'audit.c',
    'bless.c',
    'diff.c',
    'dump.c',
    'games.c',
    'info.c',
    'main.c',
    'record.c',
    'shared_options.c',
    'terminal.c',
    'verify.c',
)
