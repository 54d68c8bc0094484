# After an install, the worker and the games are found from the program's own place.
way_up = ''
foreach part : get_option('bindir').split('/')
    way_up += '../'
endforeach

session = declare_dependency(
    link_with: static_library(
        'session',
        'build_id.c',
        'clone_set.c',
        'installation.c',
        'link.c',
        'modules.c',
        'output.c',
        'parse_value.c',
        'process.c',
        'replies.c',
        'session.c',
        'settings.c',
        c_args: '-DHOME_FROM_BIN="@0@"'.format(way_up / home_folder),
        dependencies: [parse, trace, wire]),
    dependencies: [parse, trace, wire])
