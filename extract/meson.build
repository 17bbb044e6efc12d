library_sources += files(
  'branch.c',
  'circular.c',
  'exact.c',
  'fast.c',
  'first_choice.c',
  'index.c',
  'munch.c',
  'program.c',
  'reduce.c',
  'search.c',
  'serialize.c',
  'solution.c',
  'solver.c',
  'trim.c',
)
library_deps += dependency('cbc', include_type: 'system').partial_dependency(compile_args: true, includes: true)
configure_file(output: 'cbc_name.h', configuration: {
  'CBC_SONAME': '"@0@"'.format(run_command(soname, 'CbcSolver', cc.cmd_array(), check: true).stdout().strip())})
