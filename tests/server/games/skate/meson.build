subdir('animation')
