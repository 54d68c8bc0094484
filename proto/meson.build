public_headers = declare_dependency(include_directories: 'include')

# Schema, rows and field paths. It needs only libc.
core = declare_dependency(
    link_with: static_library(
        'core',
        'core/buffer.c',
        'core/declaration.c',
        'core/error.c',
        'core/field_properties.c',
        'core/float_text.c',
        'core/key.c',
        'core/key_sort.c',
        'core/memory.c',
        'core/name_set.c',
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

subdir('os')
subdir('support')

if not get_option('tools')
    subdir_done()
endif

subdir('debuginfo')

msgpack = dependency('msgpack-c', 'msgpack')
xxhash = dependency('libxxhash')
zstd = dependency('libzstd')

pack = declare_dependency(
    link_with: static_library('pack', 'pack/pack.c', 'pack/unpack.c', dependencies: [msgpack, text]),
    dependencies: [msgpack, text])

has_dispatch = cc.has_function('XXH3_64bits_withSeed_dispatch', dependencies: xxhash,
                               prefix: '#include <xxh_x86dispatch.h>')

trace = declare_dependency(
    link_with: static_library(
        'trace',
        'trace/base.c',
        'trace/bundle.c',
        'trace/chunk.c',
        'trace/columns.c',
        'trace/cursor.c',
        'trace/digest.c',
        'trace/header.c',
        'trace/index.c',
        'trace/planes.c',
        'trace/record.c',
        'trace/series.c',
        'trace/slices.c',
        'trace/trace.c',
        'trace/tracks.c',
        'trace/writer.c',
        # At -O2, gcc 12 leaves the loops over byte planes scalar.
        override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
        c_args: has_dispatch ? ['-DHAVE_XXH_DISPATCH'] : [],
        dependencies: [files_support, pack, xxhash, zstd]),
    dependencies: [files_support, pack, zstd])

compare = declare_dependency(
    link_with: static_library(
        'compare',
        'compare/converter.c',
        'compare/differ.c',
        'compare/digest_check.c',
        'compare/distance.c',
        'compare/outcome.c',
        'compare/pair.c',
        'compare/row_matcher.c',
        'compare/rules.c',
        'compare/selection.c',
        'compare/suspects.c',
        dependencies: [trace, libm]),
    dependencies: [trace, libm])

sql = declare_dependency(
    link_with: static_library(
        'sql',
        'sql/functions.c',
        'sql/hint.c',
        'sql/layout.c',
        'sql/literals.c',
        'sql/plan.c',
        'sql/query.c',
        'sql/tables.c',
        'sql/trace_table.c',
        dependencies: [trace, libm, dependency('sqlite3', version: '>=3.31')]),
    dependencies: trace)

rpc = declare_dependency(
    link_with: static_library(
        'rpc',
        'rpc/address.c',
        'rpc/connection.c',
        'rpc/json.c',
        'rpc/message.c',
        'rpc/values.c',
        dependencies: [pack, dependency('jansson')]),
    dependencies: pack)
