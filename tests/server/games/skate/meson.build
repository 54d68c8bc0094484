subdir('animation')

suites += {'skate': [files(
    'motion/test_bailing.c',
    'motion/test_grinding.c',
    'motion/test_riding.c',
    'motion/test_walking.c',
    'pilot/test_pilot.c',
    'recovery/test_history.c',
    'recovery/test_placement.c',
    'recovery/test_recovery.c',
    'recovery/test_saving.c',
    'rig.c',
    'test_game.c',
), [skate, declare_dependency(include_directories: '.')]]}
