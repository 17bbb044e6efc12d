library_sources += files('instructions.c', 'emulator.c', 'probe.c', 'program.c', 'uses.c')
