shooter_parts += static_library(
    'shooter-world',
    'arrivals.c', 'contacts.c', 'enemies.c', 'roster.c', 'soundness.c', 'world.c',
    include_directories: [shooter_rules, shooter_level], dependencies: kit)
