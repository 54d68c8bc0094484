# The template has a build of its own. This one holds it to the project's warnings.
executable('pong', '../../../tools/template/play.c', '../../../tools/template/pong.c',
           link_with: libretick, dependencies: kit)
