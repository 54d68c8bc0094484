# world/ and pilot/ each see rules/ and not one another. Only the files of this folder see both.
shooter_rules = include_directories('rules')
shooter_parts = []
subdir('rules')
subdir('world')
subdir('pilot')

shooter_objects = []
foreach part : shooter_parts
    shooter_objects += part.extract_all_objects(recursive: false)
endforeach

shooter_library = static_library('shooter', 'channels.c', 'publish.c', 'shooter.c',
                                 objects: shooter_objects,
                                 include_directories: shooter_rules, dependencies: kit)
games += {'shooter': shooter_library}

shooter = declare_dependency(link_with: shooter_library, include_directories: ['.', 'rules'],
                             dependencies: kit)
