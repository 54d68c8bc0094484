# What any program needs. All of it needs only libc.
support_headers = declare_dependency(include_directories: '.')

# It is in glibc, but GNU libiconv's header may come first, as in a conda environment.
iconv = dependency('iconv')

# Games read their files with this too, so it does not use proto/core.
parse = declare_dependency(
    link_with: static_library('parse', 'parse/cells.c', 'parse/decode.c', 'parse/number.c',
                              'parse/other_formats.c', 'parse/table.c',
                              dependencies: [support_headers, iconv]),
    dependencies: [support_headers, iconv])

text = declare_dependency(
    link_with: static_library('text', 'text/escape.c', 'text/json_writer.c', 'text/message.c',
                              'text/schema_writer.c',
                              dependencies: [core, parse]),
    dependencies: [core, parse])

options = declare_dependency(
    link_with: static_library('options', 'options/completion.c', 'options/help.c',
                              'options/manual.c', 'options/options.c', dependencies: text),
    dependencies: text)

files_support = declare_dependency(
    link_with: static_library('files', 'files/folders.c', 'files/identify.c', 'files/read_at.c',
                              'files/sources.c', 'files/staged_file.c',
                              dependencies: [os, support_headers]),
    dependencies: [os, support_headers])
