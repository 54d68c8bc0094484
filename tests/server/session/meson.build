executable('cloner', 'cloner.c', dependencies: session)
