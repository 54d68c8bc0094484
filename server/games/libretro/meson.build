# Distributions put the header in different places.
libretro_feature = get_option('libretro')
libretro_flags = cc.has_header('libretro.h') ? [] : ['-isystem', '/usr/include/libretro-common']
if libretro_feature.disabled() or not cc.has_header('libretro.h', args: libretro_flags,
                                                    required: libretro_feature)
    subdir_done()
endif

multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()

games += {'libretro': static_library(
    'libretro-game', 'channels.c', 'core.c', 'frontend.c', 'game.c', 'keyboard.c', 'list.c',
    'memory_map.c', 'options.c', 'ram.c', 'scratch.c', 'watches.c',
    c_args: [libretro_flags, '-DMULTIARCH="@0@"'.format(multiarch)],
    dependencies: [kit])}
