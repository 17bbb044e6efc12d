library_sources += files(
  'backtrack.c',
  'flat.c',
  'tiles.c',
  'patterns.c',
  'simplify.c',
  'type_filter.c',
)
