suites += {'kit-math': [files('math/test_functions.c', 'math/test_random.c', 'math/test_rotation.c',
                              'math/test_sort.c'), kit]}
suites += {'kit-bytes': [files('bytes/test_envelope.c'), kit]}

slow_solver = declare_dependency(sources: files('animation/slow_solver.c'),
                                 include_directories: 'animation')
suites += {'kit-animation': [files('animation/small_set.c', 'animation/test_blend_space.c',
                                   'animation/test_file.c', 'animation/test_link.c',
                                   'animation/test_player.c', 'animation/test_pose.c',
                                   'animation/test_trees.c'), [kit, slow_solver]]}
suites += {'kit-world': [files('collision/test_queries.c', 'map/test_file.c', 'map/test_survey.c',
                               'physics/test_body.c'), kit]}
