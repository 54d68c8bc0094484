# libretick: the worker's host and the session's recorder, for a game that owns its main loop.
libretick = shared_library(
    'retick',
    'crash_handler.c',
    'embed.c',
    'pending_inputs.c',
    'receiver.c',
    'sender.c',
    'stream.c',
    'writer_process.c',
    dependencies: [playback, dependency('dl'), dependency('threads')],
    soversion: 1,
    version: meson.project_version(),
    install: true)
