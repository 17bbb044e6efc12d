cli_deps = [bench_dep, allocator]
cli_sources = files(
  'bench.c',
  'cc.c',
  'check.c',
  'command.c',
  'compile_options.c',
  'explain.c',
  'discover.c',
  'extract.c',
  'help.c',
  'main.c',
  'manual.c',
  'opt.c',
  'print.c',
  'prove.c',
  'tune.c',
  'unfired.c',
)
