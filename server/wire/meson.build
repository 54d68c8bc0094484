# What passes between a game's process and the one that records it. It needs only libc.
wire = declare_dependency(
    link_with: static_library(
        'wire',
        'frame_codec.c',
        'spin.c',
        'wire.c',
        dependencies: [host, os, text]),
    dependencies: [host, os, text])
