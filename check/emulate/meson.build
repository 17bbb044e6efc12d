library_sources += files('instructions.c', 'probe.c', 'program.c', 'uses.c')
