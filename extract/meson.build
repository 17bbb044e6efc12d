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
library_deps += dependency('cbc', include_type: 'system')
