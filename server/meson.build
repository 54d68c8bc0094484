subdir('kit')
subdir('games')
subdir('worker')

if get_option('tools')
    subdir('session')
    subdir('embed')
    subdir('daemon')
endif
