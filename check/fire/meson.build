library_sources += files('fire.c', 'function.c', 'instance.c', 'processors.c')
