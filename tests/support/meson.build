test_support = declare_dependency(
    link_with: static_library('test-support', 'test.c', 'test_host.c',
                              dependencies: [check, session]),
    include_directories: '.',
    dependencies: [check, session])

# The end-to-end tests compile their own. These are for the warnings, and for trying things out.
shared_module('toy', 'toy.c', name_prefix: '', dependencies: public_headers)
shared_module('sized', 'sized.c', name_prefix: '', dependencies: public_headers)

shared_module('failing-disk', 'failing_disk.c', name_prefix: '')
shared_module('looping', 'looping.c', name_prefix: '', dependencies: public_headers)
shared_module('herd', '../replay/why/herd.c', name_prefix: '', dependencies: public_headers)
shared_module('corridor', 'corridor.c', name_prefix: '', dependencies: public_headers)
