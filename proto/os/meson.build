# The calls that are particular to Linux or glibc. It needs only libc.
os = declare_dependency(
    link_with: static_library(
        'os',
        'libraries.c',
        'subprocess.c',
        dependencies: core),
    dependencies: core)
