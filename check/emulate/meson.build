library_sources += files('harness.c', 'instructions.c', 'probe.c', 'program.c', 'uses.c')
