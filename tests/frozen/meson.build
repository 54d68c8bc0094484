# test_frozen.py compiles these itself. They are here so that the linter knows how.
static_library('frozen', '1.0/fly.c', '1.0/kites.c', include_directories: '1.0',
               build_by_default: false)
