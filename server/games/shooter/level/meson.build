shooter_parts += static_library(
    'shooter-levels',
    'built_in.c', 'file.c', 'generator.c', 'stages.c', 'stock.c',
    include_directories: shooter_rules, dependencies: kit)
