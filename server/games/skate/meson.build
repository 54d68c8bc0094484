skate_sources = files(
    'figure.c',
)

skate_library = static_library('skate-game', skate_sources, dependencies: kit)
skate = declare_dependency(link_with: skate_library, include_directories: '.', dependencies: kit)
