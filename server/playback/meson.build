# Frame sources, the lockstep comparer, recording and resuming.
playback = declare_dependency(
    link_with: static_library(
        'playback',
        'capture.c',
        'comparer.c',
        'live_session.c',
        'lockstep.c',
        'playback.c',
        'recorded_inputs.c',
        'recorder.c',
        'resume.c',
        'source.c',
        dependencies: [compare, inputs]),
    dependencies: [compare, inputs])
