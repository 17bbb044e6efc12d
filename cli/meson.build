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
  'fire.c',
  'help.c',
  'main.c',
  'manual.c',
  'opt.c',
  'plugin_path.c',
  'print.c',
  'prove.c',
  'signals.c',
  'tune.c',
  'unfired.c',
  'wins.c',
)

plugin_sources = files('command.c', 'compile_options.c', 'help.c', 'plugin.c', 'print.c', '../llvm/plugin.cpp')
