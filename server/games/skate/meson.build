skate_sources = files(
    'channels.c',
    'crowd.c',
    'figure.c',
    'game.c',
    'level.c',
    'motion/bail.c',
    'motion/board.c',
    'motion/grind.c',
    'motion/landing.c',
    'motion/obstacles.c',
    'motion/publish.c',
    'motion/rider.c',
    'motion/skater.c',
    'motion/walk.c',
    'park.c',
    'pilot/goal.c',
    'pilot/pilot.c',
    'pilot/probe.c',
    'pilot/tour.c',
    'recovery/history.c',
    'recovery/manager.c',
    'recovery/placement.c',
    'rules.c',
    'scenery.c',
    'soundness.c',
    'surface.c',
    'world.c',
)

skate_library = static_library('skate-game', skate_sources, dependencies: kit)
skate = declare_dependency(link_with: skate_library, include_directories: '.', dependencies: kit)
games += {'skate': skate_library}
