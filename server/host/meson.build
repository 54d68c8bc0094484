# What a game sees: shared by the worker, libretick and the games' tests. It needs only libc.
host = declare_dependency(
    link_with: static_library(
        'host',
        'description.c',
        'host.c',
        'layout.c',
        'nan_scan.c',
        'services.c',
        dependencies: [core, server_headers]),
    dependencies: [core, server_headers])
