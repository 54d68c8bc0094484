subdir('kit')
