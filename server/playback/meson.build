# Frame sources, the lockstep comparer, recording and resuming.
playback = declare_dependency(
    link_with: static_library(
        'playback',
        'live_session.c',
        'playback.c',
        'playback_run.c',
        'recorded_inputs.c',
        'recorder.c',
        'resume.c',
        dependencies: [compare, inputs]),
    dependencies: [compare, inputs])
