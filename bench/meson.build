saturate = executable('saturate', 'saturate.c', dependencies: [core_dep, allocator])
scale = executable('scale', 'scale.c', 'shapes.c', dependencies: [core_dep, allocator])

bench_sources = files(
  'assembly.c',
  'cycles.c',
  'database.c',
  'discover/abstract.c',
  'discover/alternatives.c',
  'discover/bank.c',
  'discover/closure.c',
  'discover/column.c',
  'discover/components.c',
  'discover/constants.c',
  'discover/cut.c',
  'discover/discover.c',
  'discover/enumerate.c',
  'discover/expression.c',
  'discover/gain.c',
  'discover/generalise.c',
  'discover/harvest.c',
  'discover/invert.c',
  'discover/price.c',
  'discover/print.c',
  'discover/ranges.c',
  'discover/samples.c',
  'discover/search.c',
  'discover/statement.c',
  'discover/trials.c',
  'discover/window.c',
  'llc.c',
  'measure.c',
  'object.c',
  'previous.c',
  'programs.c',
  'report_csv.c',
  'report_json.c',
  'report_table.c',
  'results.c',
  'run.c',
  'sources.c',
  'summary.c',
  'tune/board.c',
  'tune/corpus.c',
  'tune/fit.c',
  'tune/measurements.c',
  'tune/search.c',
  'tune/tuning.c',
  'workload.c',
)
foreach name, inputs : {
  'bench_counter': files('qemu_counter.c'),
  'bench_harness': files('tune/harness.c'),
  'bench_page': files('report.html'),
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
