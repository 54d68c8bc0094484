worker_sources = files(
    '../kit/math/random.c',
    'breakpoint.c',
    'clock/entropy_stand_ins.c',
    'clock/time_stand_ins.c',
    'clock/virtual_clock.c',
    'edges.c',
    'mailbox.c',
    'sanitizer.c',
    'seclusion.c',
    'worker.c',
)

# What makes a worker retick-probe. Its malloc is called before a sanitizer has set itself up.
probe_library = static_library(
    'probe', 'probe/files.c', 'probe/fp_mode.c', 'probe/heap.c', 'probe/inventory.c', 'probe/libm.c',
    'probe/listings.c', 'probe/main.c', 'probe/snapshots.c', 'probe/surroundings.c', 'probe/uses.c',
    c_args: ['-fno-sanitize=all', '-fno-builtin'], dependencies: wire)
