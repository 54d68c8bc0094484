# The calls that are particular to Linux or glibc. It needs only libc.
os = declare_dependency(
    link_with: static_library(
        'os',
        'address_space.c',
        'descriptors.c',
        'fiber.c',
        'isolate.c',
        'libraries.c',
        'subprocess.c',
        dependencies: core),
    dependencies: [core, dependency('dl'), dependency('threads')])
