library_sources += files(
  'arena.c',
  'cleanup.c',
  'diag.c',
  'file.c',
  'folder.c',
  'image.c',
  'json.c',
  'library.c',
  'parallel.c',
  'process.c',
  'text.c',
  'words.c',
)
library_deps += dependency('jansson')

# Prints the name by which library.c finds the library that a linker would use for -lNAME.
soname = [find_program('sh'), '-c', 'name=$1; shift; objdump -p "$("$@" -print-file-name=lib$name.so)" | awk "/SONAME/ { print \\$2 }" | grep .', 'soname']
