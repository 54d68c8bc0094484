subdir('race')
subdir('shooter')
