library_sources += files('conditions.c', 'moves.c', 'temporaries.c')
