# What the commands do. It knows channels, and no game.
replay_sources = files(
    'audit/audit.c',
    'audit/forecast.c',
    'audit/judge.c',
    'audit/report.c',
    'baseline.c',
    'bless.c',
    'check/check.c',
    'check/report.c',
    'check/trial.c',
    'config.c',
    'debug.c',
    'diff.c',
    'dump.c',
    'dump_formats.c',
    'folders.c',
    'games.c',
    'info.c',
    'job.c',
    'parallel.c',
    'record.c',
    'report_ci.c',
    'report_json.c',
    'report_text.c',
    'results.c',
    'schedule.c',
    'suite.c',
    'summary.c',
    'usage.c',
    'verify.c',
)
replay_dependencies = [dependency('threads'), jansson, session]

replay = declare_dependency(
    link_with: static_library('replay', replay_sources, dependencies: replay_dependencies),
    include_directories: '..',
    dependencies: replay_dependencies)
