# What is installed besides the programs, the games and libretick.
source_root = meson.project_source_root()
data_folder = get_option('datadir')

install_subdir(source_root / 'proto/include/retick', install_dir: get_option('includedir'))
install_subdir(source_root / 'docs', install_dir: data_folder / 'doc/retick', strip_directory: true)
install_data('../template/Makefile', '../template/README.md', '../template/ci.yml',
             '../template/play.c', '../template/pong.c', '../template/pong.cpp', '../template/pong.h',
             '../template/pong.py', '../template/Cargo.toml', '../template/build.rs',
             '../template/play.rs', '../template/pong.rs',
             install_dir: data_folder / 'retick/template')
install_subdir(source_root / 'tools/rust', install_dir: data_folder / 'retick',
               exclude_directories: ['target', 'tests'], exclude_files: 'Cargo.lock')
install_subdir(source_root / 'tools/python', install_dir: data_folder / 'retick',
               exclude_directories: ['retick/__pycache__', 'retick/game/__pycache__',
                                     'retick/gym/__pycache__', 'build', 'retick.egg-info'])

# The pkg-config files find everything from their own place, so that a prefix can be moved.
pc_folder = get_option('libdir') / 'pkgconfig'
way_up = '${pcfiledir}'
foreach step : pc_folder.split('/')
    way_up += '/..'
endforeach
foreach name : ['retick-game.pc', 'retick.pc']
    configure_file(input: name + '.in', output: name, install_dir: pc_folder, configuration: {
        'root': pc_folder.startswith('/') ? get_option('prefix') : way_up,
        'includedir': '${root}' / get_option('includedir'),
        'libdir': '${root}' / get_option('libdir'),
        'pkgdatadir': '${root}' / data_folder / 'retick',
        'version': meson.project_version(),
        'exact_arithmetic': ' '.join(exact_arithmetic),
    })
endforeach

# Each program prints its own, from the table that drives its parsing and its help.
foreach name, program : meson.can_run_host_binaries() ? programs : {}
    custom_target(output: name + '.1', command: [program, '--manual'], capture: true,
                  install: true, install_dir: get_option('mandir') / 'man1')
    custom_target(name + '-completion', output: name, command: [program, '--completion'],
                  capture: true, install: true,
                  install_dir: data_folder / 'bash-completion/completions')
endforeach
