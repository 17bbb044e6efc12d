library_sources += files('induction.c', 'linear.c', 'prices.c', 'progressions.c', 'readers.c', 'rewrite.c', 'search.c', 'variables.c')
