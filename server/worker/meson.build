# Runs a game. It needs only libc.
host = declare_dependency(
    link_with: static_library(
        'host',
        'description.c',
        'host.c',
        'layout.c',
        'libraries.c',
        'screen.c',
        'services.c',
        'wire.c',
        dependencies: core),
    include_directories: '..',
    dependencies: core)

worker_sources = files('breakpoint.c', 'mailbox.c', 'worker.c')
