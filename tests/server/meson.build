subdir('kit')
subdir('games')
subdir('embed')
