libdw = dependency('libdw', required: get_option('debuginfo'))
libelf = dependency('libelf', required: get_option('debuginfo'))

debuginfo = declare_dependency(
    link_with: static_library(
        'debuginfo',
        libdw.found() ? ['code.c', 'debuginfo.c', 'index.c', 'outline.c', 'types.c'] : 'absent.c',
        dependencies: [core, libdw, libelf]),
    dependencies: core)

# So that it is compiled and linted here too.
if libdw.found()
    static_library('debuginfo-absent', 'absent.c', dependencies: core)
endif
