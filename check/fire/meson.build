library_sources += files('fire.c', 'function.c', 'instance.c', 'platform.c', 'processors.c')
