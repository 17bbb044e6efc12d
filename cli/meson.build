cli_deps = [core_dep, allocator]
cli_sources = files(
  'command.c',
  'extract.c',
  'help.c',
  'main.c',
  'manual.c',
  'print.c',
)
