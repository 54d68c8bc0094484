plan = static_library('plan', 'plan.c', dependencies: kit)

# The test finds its games and the worker where they were built.
agreement_paths = ['-DWORKER="@0@"'.format(worker.full_path())]
foreach build : ['old', 'new']
    module = shared_module('planned-' + build, 'planned_game.c', name_prefix: '', link_with: plan,
                           c_args: '-DBUILD=' + build.to_upper(), dependencies: kit)
    agreement_paths += '-D@0@_MODULE="@1@"'.format(build.to_upper(), module.full_path())
endforeach

suites += {'agreement': [files('naive.c', 'test_agreement.c'),
                         declare_dependency(compile_args: agreement_paths, link_with: plan,
                                            dependencies: replay)]}
