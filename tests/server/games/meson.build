subdir('race')
subdir('shooter')
subdir('skate')
if 'libretro' in games
    subdir('libretro')
endif
