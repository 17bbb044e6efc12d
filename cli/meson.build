cli_deps = [core_dep, allocator]
cli_sources = files(
  'command.c',
  'extract.c',
  'help.c',
  'main.c',
  'manual.c',
  'print.c',
  'prove.c',
)
if import('fs').exists('../targets/aarch64/aarch64.h')
  cli_sources += files('compile_options.c', 'opt.c')
endif
