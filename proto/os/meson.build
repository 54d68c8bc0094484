# The calls that are particular to Linux or glibc. It needs only libc.
os = declare_dependency(
    link_with: static_library(
        'os',
        'address_space.c',
        'channels.c',
        'descriptors.c',
        'desktop.c',
        'fiber.c',
        'isolate.c',
        'libraries.c',
        'loaded_code.c',
        'mappings.c',
        'processes.c',
        'program_file.c',
        'rename.c',
        'self_copy.c',
        'shared_memory.c',
        'subprocess.c',
        'tracee.c',
        dependencies: core),
    dependencies: [core, dependency('threads')])
