shooter_parts += static_library(
    'shooter-rules',
    'arc.c', 'body.c', 'chain.c', 'flight.c', 'kind.c', 'script.c', 'ship.c', 'terrain.c',
    'walls.c', 'weapon.c')
