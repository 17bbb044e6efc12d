library_sources += files(
  'arena.c',
  'diag.c',
  'file.c',
  'text.c',
)
