library_sources += files(
  'alternatives.c',
  'choices.c',
  'drawing.c',
  'explain.c',
  'export.c',
  'history.c',
  'names.c',
  'page.c',
  'prose.c',
  'why_not.c',
  'wins.c',
)
