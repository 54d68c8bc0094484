# What a game sees: shared by the worker, libretick and the games' tests. It needs only libc.
host = declare_dependency(
    link_with: static_library(
        'host',
        'description.c',
        'host.c',
        'layout.c',
        'nan_scan.c',
        'own_loop.c',
        'services.c',
        dependencies: [os, server_headers]),
    dependencies: [os, server_headers])
