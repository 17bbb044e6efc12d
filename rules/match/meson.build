library_sources += files(
  'backtrack.c',
  'flat.c',
  'forms.c',
  'patterns.c',
  'simplify.c',
  'type_filter.c',
)
