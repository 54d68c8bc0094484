subdir('kit')
subdir('games')
