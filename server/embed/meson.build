# libretick: the worker's host and the session's recorder, for a game that owns its main loop.
libretick = shared_library(
    'retick',
    'crash_handler.c',
    'embed.c',
    'frame_digest.c',
    'pending_inputs.c',
    'receiver.c',
    'sender.c',
    'stream.c',
    'writer_process.c',
    dependencies: [playback, dependency('threads')],
    # It leaves an exit handler behind, for a game that has run().
    link_args: '-Wl,-z,nodelete',
    soversion: 1,
    version: meson.project_version(),
    install: true)
