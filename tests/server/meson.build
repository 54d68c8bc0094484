subdir('kit')
subdir('games')
subdir('embed')
subdir('session')
