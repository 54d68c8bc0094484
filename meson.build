project('retick', 'c',
        version: '1.1.0',
        meson_version: '>=0.61.0',
        default_options: ['c_std=c17', 'warning_level=2', 'optimization=2', 'debug=true'])

cc = meson.get_compiler('c')

add_project_arguments(
    '-D_GNU_SOURCE',
    '-DRTK_VERSION="@0@"'.format(meson.project_version()),
    '-fvisibility=hidden',
    '-fno-math-errno',
    cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
                               '-Wformat=2', '-Wundef', '-Wwrite-strings'),
    language: 'c')

# The same bits everywhere, for our code and for users': see docs/determinism.md.
exact_arithmetic = ['-ffp-contract=off']

# gcc 12 fuses a vectorized quaternion product in spite of -ffp-contract=off, if the CPU lets it.
if cc.get_id() == 'gcc' and host_machine.cpu_family() == 'x86_64'
    exact_arithmetic += ['-mno-fma', '-mno-fma4', '-mno-avx512f']
endif
add_project_arguments(exact_arithmetic, language: 'c')

libm = cc.find_library('m')

# Where the worker and the games are installed, within the prefix.
home_folder = get_option('libdir') / 'retick'

subdir('proto')
subdir('server')

# Programs are declared here, so that they are built side by side at the top of the build folder.
worker = executable('retick-worker', worker_sources, 'server/worker/main.c',
                    dependencies: [wire, libm], export_dynamic: true,
                    install: true, install_dir: home_folder)
probe = executable('retick-probe', worker_sources, link_whole: probe_library,
                   dependencies: [wire, libm], export_dynamic: true,
                   install: true, install_dir: home_folder)

if get_option('tools')
    shared_module('retick-bridge', bridge_entry, name_prefix: '', dependencies: [bridge, session],
                  install: true, install_dir: home_folder)
    subdir('replay')
    if libwebsockets.found()
        shared_module('retick-web', 'replay/play/web_server.c', name_prefix: '',
                      dependencies: [core, libwebsockets], install: true, install_dir: home_folder)
    endif
    subdir('tools/cli')
    subdir('tools/benchmarks')
    subdir('tools/variants')
    retick = executable('retick', cli_sources, dependencies: [options, replay, rpc], install: true)
    retickd = executable('retickd', daemon_sources, dependencies: daemon_dependencies,
                         install: true)
    programs = {'retick': retick, 'retickd': retickd}
endif

assimp = dependency('assimp', required: get_option('import').require(get_option('tools')))
if get_option('tools')
    subdir('tools/import')
    programs += {'retick-import': executable(
        'retick-import', import_sources, install: true,
        c_args: assimp.found() ? ['-DHAVE_ASSIMP'] : [],
        dependencies: [assimp, jansson, kit, log_import, options])}
    subdir('tools/install')
endif

check = dependency('check', required: get_option('tests'))
if get_option('tools') and check.found()
    subdir('tests')
endif
if get_option('tools')
    subdir('tests/fuzz')
endif
