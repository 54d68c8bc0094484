# The games with one small change each, for tools/demo and the tests. The changed file is linked
# ahead of its game's library, and so takes the place of the original. They are not installed.
variants = {
    'other-min-blend': [skate, 'skate/animation', 'bump.c',
                        's/^#define MIN_BLEND .*/#define MIN_BLEND 0.3f/'],
    'wider-reserve': [shooter, 'shooter/pilot', 'prediction.c', 's/RESERVE/(RESERVE + 1)/g'],
    'lagging-face': [shooter, 'shooter/world', 'enemies.c',
                     's/previous = [*]each;/previous = each->kind == KIND_MAIN_HEAD ? before : *each;/'],
}

foreach name, variant : variants
    folder = '../../server/games' / variant[1]
    changed = custom_target(name + '.c', input: folder / variant[2], output: name + '.c',
                            command: ['sed', variant[3], '@INPUT@'], capture: true)
    shared_module(name, changed, name_prefix: '', include_directories: folder,
                  dependencies: variant[0], link_args: '-Wl,--undefined=retick_game')
endforeach
