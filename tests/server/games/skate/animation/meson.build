suites += {'skate-animation': [files('test_animator.c', 'test_bump_space.c', 'test_in_game.c'),
                               [skate, slow_solver]]}
