# The games with a small change or two, for tools/demo and the tests. A changed file is linked
# ahead of its game's library, and so takes the place of the original. They are not installed.
other_rounding = ['skate/motion', 'board.c',
                  's/rtk_scale(board->velocity, 1 - drag)/rtk_sub(board->velocity, rtk_scale(board->velocity, drag))/']
variants = {
    'rounded': [skate, other_rounding],
    'tie': [skate, other_rounding, ['skate/recovery', 'history.c', 's/own >= [*]rank/own > *rank/']],
    'other-min-blend': [skate, ['skate/animation', 'bump.c',
                        's/^#define MIN_BLEND .*/#define MIN_BLEND 0.3f/']],
    'wider-reserve': [shooter, ['shooter/pilot', 'prediction.c', 's/RESERVE/(RESERVE + 1)/g']],
    'lagging-face': [shooter, ['shooter/world', 'enemies.c',
                     's/previous = [*]each;/previous = each->kind == KIND_MAIN_HEAD ? before : *each;/']],
    'newest-preferred': [skate, ['skate/recovery', 'history.c',
                         's/score - rules->newest_penalty/score + rules->newest_penalty/']],
}

foreach name, variant : variants
    changed = []
    folders = []
    foreach place : range(1, variant.length())
        edit = variant[place]
        folders += '../../server/games' / edit[0]
        changed += custom_target(name + '-' + edit[1], input: folders[-1] / edit[1],
                                 output: name + '-' + edit[1],
                                 command: ['sed', edit[2], '@INPUT@'], capture: true)
    endforeach
    shared_module(name, changed, name_prefix: '', include_directories: folders,
                  dependencies: variant[0], link_args: '-Wl,--undefined=retick_game')
endforeach
