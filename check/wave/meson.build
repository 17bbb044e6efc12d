library_sources += files('compare.c', 'decoded.c', 'launch.c', 'machine.c', 'operators.c', 'reference.c')
