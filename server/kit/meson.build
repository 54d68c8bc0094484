# Deterministic parts for games. The kit needs only libc.
kit_sources = files(
    'bytes/envelope.c',
    'bytes/reader.c',
    'bytes/writer.c',
    'collision/mesh.c',
    'collision/shapes.c',
    'collision/tree.c',
    'map/draft.c',
    'map/file.c',
    'map/map.c',
    'math/exponential.c',
    'math/random.c',
    'math/sort.c',
    'math/trigonometry.c',
    'physics/body.c',
    'physics/ragdoll.c',
    'text/cells.c',
    'text/decode.c',
    'text/number.c',
    'text/table.c',
)

kit = declare_dependency(
    link_with: static_library('kit', kit_sources, dependencies: [public_headers, libm]),
    include_directories: '.',
    dependencies: [public_headers, libm])
