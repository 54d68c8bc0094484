# No kit either: the pilot has no use for random numbers.
shooter_parts += static_library(
    'shooter-pilot',
    'chart.c', 'combat.c', 'escape.c', 'evaluation.c', 'limbs.c', 'maneuver.c', 'mission.c',
    'navigator.c', 'pilot.c', 'prediction.c', 'reach.c', 'rounds.c', 'route.c', 'station.c',
    include_directories: shooter_rules)
