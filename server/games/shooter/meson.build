# world/ sees level/ and rules/, and pilot/ sees rules/ alone. Only this folder's files see all.
shooter_rules = include_directories('rules')
shooter_level = include_directories('level')
shooter_parts = []
subdir('rules')
subdir('level')
subdir('world')
subdir('pilot')

shooter_objects = []
foreach part : shooter_parts
    shooter_objects += part.extract_all_objects(recursive: false)
endforeach

shooter_library = static_library('shooter', 'channels.c', 'publish.c', 'shooter.c',
                                 objects: shooter_objects,
                                 include_directories: [shooter_rules, shooter_level],
                                 dependencies: kit)
games += {'shooter': shooter_library}

shooter = declare_dependency(link_with: shooter_library, dependencies: kit,
                             include_directories: ['.', shooter_rules, shooter_level])

executable('shooter-level', 'level/print.c', dependencies: shooter)
