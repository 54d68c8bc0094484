suites += {'shooter': [
    files('scene.c', 'survey.c', 'test_evaluation.c', 'test_mission.c', 'test_prediction.c',
          'test_route.c', 'test_rules.c', 'test_snapshots.c', 'test_whole_level.c', 'test_world.c'),
    shooter]}

# Builds with one source file altered, for test_end_to_end.py. The altered file is linked ahead of
# the game's library, and so takes the place of the original.
shooter_variants = {
    'lagging-face': ['world', 'enemies.c',
                     's/previous = [*]each;/previous = each->kind == KIND_MAIN_HEAD ? before : *each;/'],
    'wider-reserve': ['pilot', 'prediction.c', 's/RESERVE/(RESERVE + 1)/g'],
}
foreach name, change : shooter_variants
    folder = '../../../../server/games/shooter' / change[0]
    altered = custom_target(name + '.c', input: folder / change[1], output: name + '.c',
                            command: ['sed', change[2], '@INPUT@'], capture: true)
    shared_module(name, altered, name_prefix: '', include_directories: folder,
                  dependencies: shooter, link_args: '-Wl,--undefined=retick_game')
endforeach
