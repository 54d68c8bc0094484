suites += {'skate-animation': [files('test_animator.c', 'test_bump_space.c', 'test_in_game.c'),
                               [skate, slow_solver]]}

# The game with another min_blend, for test_traces.py. Its own bump.c is found before the library's.
other_min_blend = custom_target(
    input: meson.project_source_root() / 'server/games/skate/animation/bump.c',
    output: 'other_min_blend.c',
    command: ['sed', 's/^#define MIN_BLEND .*/#define MIN_BLEND 0.3f/', '@INPUT@'],
    capture: true)
shared_module('other-min-blend', other_min_blend, name_prefix: '', dependencies: skate,
              link_args: '-Wl,--undefined=retick_game')
