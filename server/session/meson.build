jansson = dependency('jansson')

# After an install, the worker and the games are found from the program's own place.
way_up = ''
foreach part : get_option('bindir').split('/')
    way_up += '../'
endforeach

session = declare_dependency(
    link_with: static_library(
        'session',
        'build_id.c',
        'condition.c',
        'inputs.c',
        'installation.c',
        'link.c',
        'modules.c',
        'parse_value.c',
        'playback.c',
        'playback_run.c',
        'process.c',
        'random_inputs.c',
        'recorded_inputs.c',
        'recorder.c',
        'recording.c',
        'replies.c',
        'resume.c',
        'script.c',
        'script_csv.c',
        'script_json.c',
        'session.c',
        'settings.c',
        c_args: '-DHOME_FROM_BIN="@0@"'.format(way_up / home_folder),
        dependencies: [compare, host, jansson, kit]),
    dependencies: [compare, host, kit])
