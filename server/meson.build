server_headers = declare_dependency(include_directories: '.')

subdir('kit')
subdir('games')
subdir('host')
subdir('wire')
subdir('worker')

if get_option('tools')
    jansson = dependency('jansson')
    subdir('session')
    subdir('bridge')
    subdir('inputs')
    subdir('playback')
    subdir('embed')
    subdir('daemon')
endif
