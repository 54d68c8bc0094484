race_sources = files(
    'band.c',
    'barriers.c',
    'center_line.c',
    'channels.c',
    'chassis.c',
    'circuit.c',
    'contact.c',
    'driver.c',
    'field.c',
    'forecast.c',
    'game.c',
    'grip.c',
    'laps.c',
    'line.c',
    'pace.c',
    'profile.c',
    'publish.c',
    'race.c',
    'racing.c',
    'recovery.c',
    'resample.c',
    'route.c',
    'scenery.c',
    'settings.c',
    'snapshot.c',
    'tactics.c',
    'tracks.c',
    'traffic.c',
)

race_library = static_library('race-game', race_sources, dependencies: kit)
race = declare_dependency(link_with: race_library, include_directories: '.', dependencies: kit)
games += {'race': race_library}
