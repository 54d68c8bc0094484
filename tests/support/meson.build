test_support = declare_dependency(
    link_with: static_library('test-support', 'test.c', 'test_host.c',
                              dependencies: [check, public_headers]),
    include_directories: '.',
    dependencies: [check, public_headers])
