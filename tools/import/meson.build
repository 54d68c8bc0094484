# The executable is declared at the top, so that it lies beside the other tools.
import_sources = files(
    'check_command.c',
    'column.c',
    'extras.c',
    'geometry.c',
    'ground.c',
    'inspection.c',
    'level.c',
    'main.c',
    'map_command.c',
    'output.c',
    'parts.c',
    'scene.c',
    'start.c',
    'weld.c',
)
