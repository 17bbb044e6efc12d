library_sources += files('instructions.c', 'platform.c', 'probe.c', 'program.c', 'uses.c')
