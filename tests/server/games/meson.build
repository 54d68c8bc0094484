subdir('race')
subdir('shooter')
subdir('skate')
