library_sources += files(
  'build.c',
  'fold.c',
  'forms.c',
  'graph.c',
  'patterns.c',
  'rewrite.c',
)
