suites += {'kit-math': [files('math/test_functions.c', 'math/test_random.c', 'math/test_rotation.c',
                              'math/test_sort.c'), kit]}
suites += {'kit-bytes': [files('bytes/test_envelope.c'), kit]}
suites += {'kit-text': [files('text/test_decode.c', 'text/test_number.c', 'text/test_table.c'), kit]}
