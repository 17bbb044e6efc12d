library_sources += files('compare.c', 'launch.c', 'machine.c', 'operators.c', 'reference.c')
