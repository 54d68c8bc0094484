executable('round-trips', 'round_trips.c', dependencies: [rpc, session], build_by_default: false)
