# Deterministic parts for games. The kit needs only libc.
math_sources = files('math/exponential.c', 'math/random.c', 'math/sort.c', 'math/trigonometry.c')
kit_sources = math_sources + files(
    'animation/arena.c',
    'animation/behaviors.c',
    'animation/blend_space.c',
    'animation/clip.c',
    'animation/file.c',
    'animation/layers.c',
    'animation/link.c',
    'animation/link_actions.c',
    'animation/link_clips.c',
    'animation/link_conditions.c',
    'animation/link_names.c',
    'animation/link_states.c',
    'animation/link_trees.c',
    'animation/linker.c',
    'animation/player.c',
    'animation/pose.c',
    'animation/reach.c',
    'animation/tree.c',
    'bytes/envelope.c',
    'bytes/reader.c',
    'bytes/writer.c',
    'collision/mesh.c',
    'collision/shapes.c',
    'collision/tree.c',
    'map/draft.c',
    'map/file.c',
    'map/map.c',
    'map/surface.c',
    'map/survey.c',
    'physics/body.c',
    'physics/ragdoll.c',
)

kit = declare_dependency(
    link_with: static_library('kit', kit_sources, dependencies: [public_headers, libm, parse]),
    include_directories: '.',
    dependencies: [public_headers, libm, parse])

# For users' games. It is static, so that a module needs nothing of ours to be loaded.
static_library('retick-math', math_sources, dependencies: [public_headers, libm], install: true)
