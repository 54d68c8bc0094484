libwebsockets = dependency('libwebsockets', version: '>=4.1', required: get_option('play'))

# What reads a page's messages, apart from the rest so that it can be fuzzed.
play_controls = declare_dependency(
    link_with: static_library('play-controls', 'bindings.c', 'controls.c', 'request.c',
                              dependencies: [inputs, jansson, libm]),
    include_directories: '.',
    dependencies: [inputs, jansson, libm])

# Nothing asks for this one, but from it the linter knows how that file is compiled.
static_library('web-absent', 'web_absent.c', dependencies: core, build_by_default: false)

play_sources = files('play.c', 'screen.c', 'watch.c',
                     libwebsockets.found() ? 'web.c' : 'web_absent.c')
play_dependencies = [libwebsockets, play_controls, rpc]
