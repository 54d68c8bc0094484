subdir('race')
