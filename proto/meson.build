public_headers = declare_dependency(include_directories: 'include')

# Schema, rows and field paths. It needs only libc.
core = declare_dependency(
    link_with: static_library(
        'core',
        'core/buffer.c',
        'core/declaration.c',
        'core/error.c',
        'core/float_text.c',
        'core/key.c',
        'core/memory.c',
        'core/nearest.c',
        'core/override.c',
        'core/path.c',
        'core/pattern.c',
        'core/rows.c',
        'core/schema.c',
        'core/types.c',
        'core/value.c',
        dependencies: public_headers),
    include_directories: '.',
    dependencies: public_headers)

if not get_option('tools')
    subdir_done()
endif

text = declare_dependency(
    link_with: static_library('text', 'text/escape.c', 'text/json_writer.c', dependencies: core),
    dependencies: core)

options = declare_dependency(
    link_with: static_library('options', 'options/help.c', 'options/options.c', dependencies: text),
    dependencies: text)
