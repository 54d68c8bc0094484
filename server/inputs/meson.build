# Where inputs come from: scripts, chance and edits; and conditions on frames.
inputs = declare_dependency(
    link_with: static_library(
        'inputs',
        'condition.c',
        'inputs.c',
        'json_lines.c',
        'random_inputs.c',
        'script.c',
        'script_csv.c',
        'script_json.c',
        'spelling.c',
        'text_file.c',
        'weights.c',
        dependencies: [jansson, kit, session]),
    dependencies: [kit, session])
