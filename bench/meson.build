saturate = executable('saturate', 'saturate.c', dependencies: [core_dep, allocator])
scale = executable('scale', 'scale.c', 'shapes.c', dependencies: [core_dep, allocator])

bench_sources = files(
  'assembly.c',
  'cycles.c',
  'database.c',
  'discover/components.c',
  'discover/discover.c',
  'discover/enumerate.c',
  'discover/expression.c',
  'discover/generalise.c',
  'discover/harvest.c',
  'discover/price.c',
  'llc.c',
  'measure.c',
  'object.c',
  'path_cycles.c',
  'paths.c',
  'previous.c',
  'programs.c',
  'report_csv.c',
  'report_json.c',
  'report_table.c',
  'results.c',
  'run.c',
  'simulator.c',
  'sources.c',
  'summary.c',
  'tune/board.c',
  'tune/corpus.c',
  'tune/fit.c',
  'tune/hot.c',
  'tune/journal.c',
  'tune/measurements.c',
  'tune/mutate.c',
  'tune/preview.c',
  'tune/propose.c',
  'tune/runs.c',
  'tune/sections.c',
  'tune/tuning.c',
  'tune/weights.c',
  'workload.c',
)
foreach name, inputs : {
  'bench_counter': files('qemu_counter.c'),
  'bench_harness': files('tune/harness.c'),
  'bench_page': files('report.html'),
  'bench_paths': files('qemu_paths.c'),
  'bench_suite': files(
    'suite/digests.cl',
    'suite/glyphs.c',
    'suite/lexer.c',
    'suite/maze.c',
    'suite/montecarlo.cl',
    'suite/noise.h',
    'suite/synth.c',
    'suite/tables.c',
    'suite/wide.c',
  ),
}
  bench_sources += custom_target(name, input: inputs, output: name + '.c',
    command: [embed, '--as', name, '@OUTPUT@', '@INPUT@'])
endforeach
bench_deps = [core_dep, cc.find_library('csv')]
configure_file(output: 'nlopt_name.h', configuration: {
  'NLOPT_SONAME': '"@0@"'.format(run_command(soname, 'nlopt', cc.cmd_array(), check: true).stdout().strip())})
bench_dep = declare_dependency(dependencies: bench_deps,
  link_with: static_library('eqsel-bench', bench_sources, dependencies: bench_deps))
