library_sources += files(
  'arena.c',
  'diag.c',
  'file.c',
  'folder.c',
  'image.c',
  'json.c',
  'parallel.c',
  'process.c',
  'text.c',
  'words.c',
)
library_deps += dependency('jansson')
