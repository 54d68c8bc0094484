executable('player', 'player.c', link_with: libretick,
           dependencies: [public_headers, libm])
