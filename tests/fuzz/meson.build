# libFuzzer targets, which .ci/fuzz builds and runs. Without -Dfuzz=true they are libraries that
# nothing asks for, so that the linter still knows how they are compiled.
fuzz_support = declare_dependency(
    link_with: static_library('fuzz-support', 'example.c', 'fuzz.c', 'play.c',
                              '../support/test_host.c', include_directories: '../support',
                              dependencies: [kit, session], build_by_default: false),
    dependencies: [kit, session])

fuzz_targets = {
    'animation': skate,
    'bridge': bridge,
    'circuit': race,
    'columns': trace,
    'level': shooter,
    'log': log_import,
    'live_page': play_controls,
    'map': skate,
    'path': inputs,
    'rpc': rpc,
    'rules': replay,
    'script': inputs,
    'trace_file': trace,
    'trace_records': trace,
}

foreach name, subject : fuzz_targets
    sources = ['fuzz_' + name + '.c'] + (name.startswith('trace') ? ['read_trace.c'] : [])
    if get_option('fuzz')
        executable('fuzz-' + name, sources, dependencies: [fuzz_support, subject],
                   link_args: '-fsanitize=fuzzer')
    else
        static_library('fuzz-' + name, sources, dependencies: [fuzz_support, subject],
                       build_by_default: false)
    endif
endforeach
