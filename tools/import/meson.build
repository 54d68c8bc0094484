log_import = declare_dependency(
    link_with: static_library(
        'log-import',
        'log/declare.c',
        'log/frames.c',
        'log/import.c',
        'log/model.c',
        'log/names.c',
        'log/read_csv.c',
        'log/read_json.c',
        'log/reader.c',
        'log/survey.c',
        dependencies: [inputs, jansson, libm]),
    include_directories: '.',
    dependencies: inputs)

assimp_sources = files(
    'check_command.c',
    'clips/clips_command.c',
    'clips/graph_clips.c',
    'clips/graph_file.c',
    'clips/graph_states.c',
    'clips/graph_trees.c',
    'clips/motion.c',
    'clips/motion_library.c',
    'clips/names.c',
    'clips/places.c',
    'clips/reading.c',
    'clips/rig.c',
    'column.c',
    'extras.c',
    'fbx.c',
    'geometry.c',
    'gltf.c',
    'ground.c',
    'inspection.c',
    'instances.c',
    'level.c',
    'map_command.c',
    'output.c',
    'parts.c',
    'reach.c',
    'scene.c',
    'start.c',
    'weld.c',
)

# The executable is declared at the top, so that it lies beside the other tools.
import_sources = files('log/log_command.c', 'main.c') + (assimp.found() ? assimp_sources : [])
