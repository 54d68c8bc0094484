# The tests compile these themselves. They are here so that the linter knows how.
static_library('frozen-1.0', '1.0/fly.c', '1.0/kites.c', include_directories: '1.0',
               build_by_default: false)
static_library('frozen-1.1', '1.1/grind.c', '1.1/mill.c', include_directories: '1.1',
               build_by_default: false)
