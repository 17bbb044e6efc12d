subdir('induction')
library_sources += files(
  'branches.c',
  'clusters.c',
  'counters.c',
  'edges.c',
  'neighbours.c',
  'order.c',
  'passes.c',
  'plan.c',
  'repeats.c',
  'switch.c',
  'switch_tests.c',
  'widen.c',
)
