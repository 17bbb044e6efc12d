library_sources += files('decode.c', 'match.c', 'mir.c', 'solve.c', 'spellings.c')
