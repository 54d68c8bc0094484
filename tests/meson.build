# Each folder adds its Check suites to `suites`, as NAME: [sources, dependencies]. The end-to-end
# tests beside them are pytest's, and tools/test runs both.
subdir('support')

suites = {}
subdir('frozen')
subdir('proto')
subdir('replay/agreement')
subdir('server')
subdir('tools/template')

foreach name, suite : suites
    test(name, executable('test-' + name, suite[0], dependencies: [suite[1], test_support]),
         timeout: 600)
endforeach
