library_sources += files(
  'fast.c',
  'first_choice.c',
  'index.c',
  'search.c',
  'solution.c',
)
