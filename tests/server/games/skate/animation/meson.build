suites += {'skate-animation': [files('test_animator.c', 'test_bump_space.c'), [skate, slow_solver]]}
