shared_module('tiny_libretro', 'tiny_core.c', name_prefix: '', c_args: libretro_flags)
