# Each game's folder adds a static library to `games`: the module is made of it, and its tests link
# it. A game sees retick/game.h and the kit, and nothing else of ours.
games = {}
subdir('race')
subdir('skate')
subdir('shooter')
subdir('libretro')

game_modules = []
foreach name, library : games
    game_modules += shared_module(name, name_prefix: '', link_whole: library, dependencies: kit,
                                  install: true, install_dir: home_folder / 'games')
endforeach

# The tools look for games/NAME.so beside themselves.
run_command('ln', '-sfn', 'server/games', meson.project_build_root() / 'games', check: true)
