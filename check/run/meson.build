library_sources += files('compare.c', 'evaluate.c', 'machine.c', 'memory.c', 'reference.c')
