# Runs a program as a game. The worker loads it as a module, and so itself needs only libc.
bridge = declare_dependency(
    link_with: static_library(
        'bridge',
        'bridge.c',
        'channels.c',
        'greeting.c',
        'peer.c',
        'shapes.c',
        dependencies: [host, rpc, trace]),
    dependencies: [host, rpc, trace])

bridge_entry = files('entry.c')
