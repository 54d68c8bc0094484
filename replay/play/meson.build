libwebsockets = dependency('libwebsockets', version: '>=4.1', required: get_option('play'))

# What reads a page's messages, apart from the rest so that it can be fuzzed.
play_controls = declare_dependency(
    link_with: static_library('play-controls', 'bindings.c', 'controls.c', 'request.c',
                              dependencies: [inputs, jansson, libm]),
    include_directories: '.',
    dependencies: [inputs, jansson, libm])

play_sources = files('play.c', 'screen.c', 'watch.c', 'web.c')
play_dependencies = [play_controls, rpc, declare_dependency(
    compile_args: libwebsockets.found() ? ['-DHAVE_WEB_SERVER'] : [])]
