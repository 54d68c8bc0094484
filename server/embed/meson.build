# libretick: the worker's host and the session's recorder, for a game that owns its main loop.
libretick = shared_library(
    'retick',
    'dictation.c',
    'embed.c',
    'given.c',
    'last_words.c',
    'scribe.c',
    'stream.c',
    'transcript.c',
    dependencies: [session, dependency('dl'), dependency('threads')],
    soversion: 1,
    version: meson.project_version(),
    install: true)
